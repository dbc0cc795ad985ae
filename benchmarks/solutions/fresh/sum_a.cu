// One element a thread, a tree in each block of 512, and an atomic add for each block.
#include <cstddef>

__global__ void sum_kernel(const int* in, size_t n, int* total) {
  __shared__ int s[512];
  size_t i = (size_t)blockIdx.x * 512 + threadIdx.x;
  s[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  for (int h = 256; h > 0; h /= 2) {
    if (threadIdx.x < h) s[threadIdx.x] += s[threadIdx.x + h];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(total, s[0]);
}

void sum(const int* in, size_t n, int* partials, int* total) {
  cudaMemset(total, 0, sizeof(int));
  if (n > 0) sum_kernel<<<(n + 511) / 512, 512>>>(in, n, total);
}
