// Shared counters for each warp, fed with 8 bytes a load.
#include <cstddef>
#include <cstdint>

constexpr unsigned kBins = 256;
constexpr unsigned kThreads = 256;
constexpr unsigned kWarps = kThreads / 32;

__global__ void histogram_kernel(const uint8_t* in, size_t n, unsigned* counts) {
  __shared__ unsigned bins[kWarps][kBins];
  for (unsigned w = 0; w < kWarps; ++w) bins[w][threadIdx.x] = 0;
  __syncthreads();
  unsigned* mine = bins[threadIdx.x / 32];
  const size_t id = size_t{blockIdx.x} * kThreads + threadIdx.x;
  for (size_t i = id; i < n / 8; i += size_t{gridDim.x} * kThreads) {
    const uint2 v = reinterpret_cast<const uint2*>(in)[i];
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8) {
      atomicAdd(&mine[v.x >> shift & 255], 1);
      atomicAdd(&mine[v.y >> shift & 255], 1);
    }
  }
  if (id < n % 8) atomicAdd(&mine[in[n / 8 * 8 + id]], 1);
  __syncthreads();
  unsigned total = 0;
  for (unsigned w = 0; w < kWarps; ++w) total += bins[w][threadIdx.x];
  atomicAdd(&counts[threadIdx.x], total);
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, kBins * sizeof(unsigned));
  const size_t wanted = n / (kThreads * 64) + 1;
  histogram_kernel<<<(wanted < 1056 ? wanted : 1056), kThreads>>>(in, n, counts);
}
