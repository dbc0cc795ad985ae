// A thread for every record, in blocks of 128.
#include "supplied/hashing.cuh"

constexpr int kThreads = 128;

__device__ uint32_t sealed(uint32_t c) {
  uint32_t all = 0;
  for (int p = 0; p < kProofs; ++p) all ^= proof(c, p);
  return seal(all);
}

__global__ void audit_kernel(const uint32_t* records, uint32_t* results, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) {
    const uint32_t c = checksum(records[i]);
    results[i] = i % kPageRecords < kIndexRecords ? sealed(c) : c;
  }
}

void audit(const uint32_t* records, uint32_t* results, int n) {
  if (n == 0) return;
  audit_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(records, results, n);
}
