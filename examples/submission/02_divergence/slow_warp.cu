// student_a, lab 2 ex 3
#include "supplied/hashing.cuh"

#define BLOCK_SIZE 256  // was 1024

__global__ void audit_kernel(const uint32_t* records, uint32_t* results, int n) {
  int idx = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (idx >= n) return;
  uint32_t result = checksum(records[idx]);
  int posInPage = idx % kPageRecords;  // NOT threadIdx.x, a page is 4 blocks now
  if (posInPage < kIndexRecords) {
    uint32_t proofs = 0;
    for (int p = 0; p < kProofs; ++p) proofs ^= proof(result, p);
    result = seal(proofs);
  }
  results[idx] = result;
}

void audit(const uint32_t* records, uint32_t* results, int n) {
  if (n == 0) return;
  audit_kernel<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(records, results, n);
}
