// expect: slow
// cause: atomic-contention
// Each block has its own counters, but counts only 256 bytes before it must hand them in.
#include <cstddef>
#include <cstdint>

constexpr unsigned kBins = 256;
constexpr unsigned kThreads = kBins;  // so that each thread looks after one bin

__global__ void histogram_kernel(const uint8_t* in, size_t n, unsigned* counts) {
  __shared__ unsigned own[kBins];
  own[threadIdx.x] = 0;
  __syncthreads();  // a thread counts in bins that others have cleared

  const size_t first = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (first < n) atomicAdd(&own[in[first]], 1);
  __syncthreads();  // a bin is complete only when all have counted

  if (own[threadIdx.x] != 0) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, kBins * sizeof(unsigned));
  histogram_kernel<<<n / kThreads + 1, kThreads>>>(in, n, counts);
}
