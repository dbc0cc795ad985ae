// Lab 02, exercise 3: audit a ledger. Of each page of 1024 records, the first 32 are index records.
//
// For every i below n, with c = checksum(records[i]), audit() must set results[i] to
//     c                                                   for an ordinary record,
//     seal(proof(c, 0) ^ proof(c, 1) ^ ... ^ proof(c, 31))  if i % 1024 is below 32.
// n is any length below 2^30, so the last page may be short. Both pointers are device pointers.
//   - Each buffer starts at a multiple of 256 bytes, and none overlaps another.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
//
// The code below is correct, and no warp in it diverges. Still, the card is idle most of the time.
#include "supplied/hashing.cuh"

__global__ void audit_kernel(const uint32_t* records, uint32_t* results, int n) {
  const int i = blockIdx.x * kPageRecords + threadIdx.x;
  if (i >= n) return;
  uint32_t result = checksum(records[i]);
  if (threadIdx.x < kIndexRecords) {
    uint32_t proofs = 0;
    for (int p = 0; p < kProofs; ++p) proofs ^= proof(result, p);
    result = seal(proofs);
  }
  results[i] = result;
}

void audit(const uint32_t* records, uint32_t* results, int n) {
  if (n == 0) return;
  // TODO: stop one slow warp from holding the warp slots of 31 that have finished.
  audit_kernel<<<(n + kPageRecords - 1) / kPageRecords, kPageRecords>>>(records, results, n);
}
