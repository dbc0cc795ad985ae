// student_a, lab 3 ex 3
// With atomicAdd I don't need partials, so the 1024 limit doesn't matter.
#include <cstddef>

#define BLOCK_SIZE 256

__global__ void sum_kernel(const int* in, size_t n, int* total) {
  __shared__ int cache[BLOCK_SIZE];
  unsigned tid = threadIdx.x;
  size_t idx = (size_t)blockIdx.x * BLOCK_SIZE + tid;

  int value = 0;
  if (idx < n) value = in[idx];
  cache[tid] = value;
  __syncthreads();

  for (unsigned step = blockDim.x / 2; step >= 1; step /= 2) {
    if (tid < step) {
      cache[tid] += cache[tid + step];
    }
    __syncthreads();
  }

  if (tid == 0) atomicAdd(total, cache[0]);
}

void sum(const int* in, size_t n, int* partials, int* total) {
  cudaMemset(total, 0, sizeof(int));
  if (n == 0) return;
  int numBlocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  sum_kernel<<<numBlocks, BLOCK_SIZE>>>(in, n, total);
}
