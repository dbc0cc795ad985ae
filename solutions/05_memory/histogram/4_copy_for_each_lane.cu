// expect: passed
// Random bins meet in banks. With 32 copies of each bin, every lane stays in a bank of its own.
#include <algorithm>
#include <cstddef>
#include <cstdint>

constexpr unsigned kBins = 256;
constexpr unsigned kThreads = 1024;
constexpr unsigned kLoads = 2;

__global__ void __launch_bounds__(kThreads)
    histogram_kernel(const uint8_t* in, size_t n, unsigned* counts) {
  __shared__ unsigned own[kBins][32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned bin = threadIdx.x / 32; bin < kBins; bin += kThreads / 32) own[bin][lane] = 0;
  __syncthreads();

  for (size_t i = size_t{blockIdx.x} * kLoads * kThreads + threadIdx.x; i < n / 16;
       i += size_t{gridDim.x} * kLoads * kThreads) {
    uint4 loaded[kLoads];
#pragma unroll
    for (unsigned load = 0; load < kLoads; ++load) {
      const size_t at = i + load * kThreads;
      loaded[load] = at < n / 16 ? reinterpret_cast<const uint4*>(in)[at] : uint4{};
    }
#pragma unroll
    for (unsigned load = 0; load < kLoads; ++load) {
      if (i + load * kThreads >= n / 16) break;
      for (const unsigned word : {loaded[load].x, loaded[load].y, loaded[load].z, loaded[load].w}) {
        for (unsigned shift = 0; shift < 32; shift += 8)
          atomicAdd(&own[word >> shift & 0xff][lane], 1);
      }
    }
  }
  if (blockIdx.x == 0 && threadIdx.x < n % 16) atomicAdd(&own[in[n - 1 - threadIdx.x]][lane], 1);
  __syncthreads();

  if (threadIdx.x >= kBins) return;
  unsigned total = 0;
  for (unsigned copy = 0; copy < 32; ++copy) total += own[threadIdx.x][copy ^ lane];  // all banks
  if (total != 0) atomicAdd(&counts[threadIdx.x], total);
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaMemsetAsync(counts, 0, kBins * sizeof(unsigned));
  const size_t blocks = std::min<size_t>(n / (16 * kLoads * kThreads) + 1, 2 * sms);
  histogram_kernel<<<blocks, kThreads>>>(in, n, counts);
}
