// expect: slow
// cause: slow-warp
// New blocks come only when a whole block ends, so the slots of 31 finished warps stand idle.
#include "supplied/hashing.cuh"

__global__ void audit_page(const uint32_t* records, uint32_t* results, int n) {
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
  audit_page<<<(n + kPageRecords - 1) / kPageRecords, kPageRecords>>>(records, results, n);
}
