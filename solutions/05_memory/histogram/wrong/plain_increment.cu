// expect: wrong
// on-card: wrong-value
// on-simulator: race
// The counters are the block's own, but its threads still share them.
#include <algorithm>
#include <cstddef>
#include <cstdint>

constexpr unsigned kBins = 256;
constexpr unsigned kThreads = kBins;  // so that each thread looks after one bin
constexpr size_t kMostBlocks = 1024;

__global__ void histogram_kernel(const uint8_t* in, size_t n, unsigned* counts) {
  __shared__ unsigned own[kBins];
  own[threadIdx.x] = 0;
  __syncthreads();  // a thread counts in bins that others have cleared

  const size_t first = size_t{blockIdx.x} * kThreads + threadIdx.x;
  for (size_t i = first; i < n; i += size_t{gridDim.x} * kThreads) ++own[in[i]];
  __syncthreads();  // a bin is complete only when all have counted

  if (own[threadIdx.x] != 0) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, kBins * sizeof(unsigned));
  histogram_kernel<<<std::min(n / kThreads + 1, kMostBlocks), kThreads>>>(in, n, counts);
}
