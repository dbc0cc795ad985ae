// Each thread adds a run of 8 neighbouring elements.
#include <cstddef>

#define PER_THREAD 8
#define BLOCK 192

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  size_t begin = ((size_t)blockIdx.x * BLOCK + threadIdx.x) * PER_THREAD;
  size_t end = begin + PER_THREAD;
  if (end > n) end = n;
  for (size_t i = begin; i < end; i++) sum[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* sum, size_t n) {
  if (n == 0) return;
  size_t per_block = BLOCK * PER_THREAD;
  add_kernel<<<(n + per_block - 1) / per_block, BLOCK>>>(a, b, sum, n);
}
