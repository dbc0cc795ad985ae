// expect: slow
// cause: division
// Neighbours pair up, so the active threads are spread thinly over all the warps. Every warp runs
// every level, and pays for a % by a run-time value each time.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int partial[kThreads];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * kThreads + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();  // the first level reads what other warps loaded

  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    if (t % (2 * gap) == 0) partial[t] += partial[t + gap];
    __syncthreads();  // the next level reads what this one wrote
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}
