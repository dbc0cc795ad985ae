// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// The tree stops with two values left.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int partial[kThreads];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * kThreads + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();  // the first level reads what other warps loaded

  for (unsigned half = blockDim.x / 2; half > 1; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();  // the next level reads what this one wrote
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}
