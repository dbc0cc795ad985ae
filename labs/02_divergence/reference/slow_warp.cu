// Smaller blocks: three in four have no slow warp, end early, and let new blocks into the SM.
#include "supplied/hashing.cuh"

constexpr int kThreads = 256;

__global__ void audit_kernel(const uint32_t* records, uint32_t* results, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  uint32_t result = checksum(records[i]);
  if (i % kPageRecords < kIndexRecords) {
    uint32_t proofs = 0;
    for (int p = 0; p < kProofs; ++p) proofs ^= proof(result, p);
    result = seal(proofs);
  }
  results[i] = result;
}

void audit(const uint32_t* records, uint32_t* results, int n) {
  if (n == 0) return;
  audit_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(records, results, n);
}
