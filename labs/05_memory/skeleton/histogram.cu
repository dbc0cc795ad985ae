// Lab 05, exercise 2: count how often each byte occurs.
//
// histogram() must set counts[v], for each v below 256, to how often v is in in[0] to in[n - 1].
//   - n is any length from 0 to 2^30. The bytes may be random, or all the same.
//   - counts starts with junk in it.
//   - Both are device pointers, each at a multiple of 256 bytes.
//   - The buffers do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not add up the partial sums: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
//
// The code below is correct, but all the threads of the card take turns at 256 counters.
// TODO: give each block counters of its own, and many bytes to count in them.
#include <cstddef>
#include <cstdint>

constexpr unsigned kBins = 256;
constexpr unsigned kThreads = 256;

__global__ void histogram_kernel(const uint8_t* in, size_t n, unsigned* counts) {
  const size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < n) atomicAdd(&counts[in[i]], 1);
}

void histogram(const uint8_t* in, size_t n, unsigned* counts) {
  cudaMemsetAsync(counts, 0, kBins * sizeof(unsigned));
  histogram_kernel<<<n / kThreads + 1, kThreads>>>(in, n, counts);
}
