// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// The bytes that do not fill a uint4 are never counted.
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
  for (size_t i = first; i < n / 16; i += size_t{gridDim.x} * kThreads) {
    const uint4 sixteen = reinterpret_cast<const uint4*>(in)[i];
    for (const unsigned word : {sixteen.x, sixteen.y, sixteen.z, sixteen.w}) {
      for (unsigned shift = 0; shift < 32; shift += 8) atomicAdd(&own[word >> shift & 0xff], 1);
    }
  }
  __syncthreads();  // a bin is complete only when all have counted

  if (own[threadIdx.x] != 0) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, kBins * sizeof(unsigned));
  histogram_kernel<<<std::min(n / (16 * kThreads) + 1, kMostBlocks), kThreads>>>(in, n, counts);
}
