// expect: slow
// cause: atomic-contention
// Every byte is an atomic in L2, on one of only 256 counters.
#include <cstddef>
#include <cstdint>

constexpr unsigned kBins = 256;
constexpr unsigned kThreads = 256;

__global__ void count_kernel(const uint8_t* in, size_t n, unsigned* counts) {
  const size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < n) atomicAdd(&counts[in[i]], 1);
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, kBins * sizeof(unsigned));
  count_kernel<<<n / kThreads + 1, kThreads>>>(in, n, counts);
}
