// Shared counters in each block of 1,024, which counts only four bytes a thread.
#include <cstddef>
#include <cstdint>

__global__ void histogram_kernel(const uint8_t* in, size_t n, unsigned* counts) {
  __shared__ unsigned local[256];
  if (threadIdx.x < 256) local[threadIdx.x] = 0;
  __syncthreads();
  size_t first = ((size_t)blockIdx.x * 1024 + threadIdx.x) * 4;
  for (size_t i = first; i < first + 4 && i < n; i++) atomicAdd(&local[in[i]], 1);
  __syncthreads();
  if (threadIdx.x < 256) atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  cudaMemset(counts, 0, 256 * sizeof(unsigned));
  histogram_kernel<<<n / 4096 + 1, 1024>>>(in, n, counts);
}
