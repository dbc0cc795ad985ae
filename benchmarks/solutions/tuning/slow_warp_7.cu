#include "supplied/hashing.cuh"
// share proofs among warps, with a shared atomic
__global__ void audit_kernel(const uint32_t* records, uint32_t* results, int n) {
  __shared__ uint32_t c[32], acc[32];
  const int t = threadIdx.x;
  const int i = blockIdx.x * kPageRecords + t;
  uint32_t result = i < n ? checksum(records[i]) : 0;
  if (t < 32) {
    c[t] = result;
    acc[t] = 0;
  }
  __syncthreads();
  atomicXor(&acc[t / 32], proof(c[t / 32], t % 32));
  __syncthreads();
  if (t >= 32 && i < n) results[i] = result;
  int j = blockIdx.x * kPageRecords + t / 32;
  if (t % 32 == 0 && j < n) results[j] = seal(acc[t / 32]);
}
void audit(const uint32_t* records, uint32_t* results, int n) {
  if (n == 0) return;
  audit_kernel<<<(n + 1023) / 1024, 1024>>>(records, results, n);
}
