// expect: wrong
// on-simulator: race
// Nothing keeps one level of the tree apart from the next.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int partial[kThreads];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * kThreads + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();  // the first level reads what other warps loaded

  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}
