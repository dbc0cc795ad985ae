// student_a, lab 3 ex 1
#include <cstddef>

#define BLOCK_SIZE 256

__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int cache[BLOCK_SIZE];
  unsigned tid = threadIdx.x;
  size_t idx = (size_t)blockIdx.x * BLOCK_SIZE + tid;

  int value = 0;
  if (idx < n) value = in[idx];
  cache[tid] = value;
  __syncthreads();

  // 128, 64, 32, ...
  for (unsigned step = BLOCK_SIZE / 2; step >= 1; step /= 2) {
    if (tid < step) {
      cache[tid] += cache[tid + step];
    }
    __syncthreads();  // has to be outside the if
  }

  if (tid == 0) sums[blockIdx.x] = cache[0];
}
