// student_a, lab 3 ex 2
#include <cstddef>

#define BLOCK_SIZE 256

template <int kLoads>
__global__ void sums_kernel(const int* in, int* sums, size_t n) {
  __shared__ int cache[BLOCK_SIZE];
  unsigned tid = threadIdx.x;
  size_t idx = (size_t)blockIdx.x * BLOCK_SIZE * kLoads + tid;

  int value = 0;
  if (idx < n) {
    value = in[idx] + in[idx + BLOCK_SIZE];
    if (kLoads == 4) {
      value += in[idx + 2 * BLOCK_SIZE] + in[idx + 3 * BLOCK_SIZE];
    }
  }
  cache[tid] = value;
  __syncthreads();

  // same as tree.cu
  for (unsigned step = BLOCK_SIZE / 2; step >= 1; step /= 2) {
    if (tid < step) {
      cache[tid] += cache[tid + step];
    }
    __syncthreads();
  }

  if (tid == 0) sums[blockIdx.x] = cache[0];
}

int block_sums(const int* in, int* sums, size_t n, int loads) {
  if (n == 0) return 0;
  int perBlock = BLOCK_SIZE * loads;
  int numBlocks = (n + perBlock - 1) / perBlock;
  if (loads == 2) {
    sums_kernel<2><<<numBlocks, BLOCK_SIZE>>>(in, sums, n);
  } else {
    sums_kernel<4><<<numBlocks, BLOCK_SIZE>>>(in, sums, n);
  }
  return numBlocks;
}
