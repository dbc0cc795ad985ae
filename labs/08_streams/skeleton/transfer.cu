// Lab 08, exercise 1: a whole job, from arrays on the host to arrays on the host.
//
// transfer() must set `out` to the n temperatures of `in` after `steps` runs of spread_kernel, each
// on the result of the one before.
//   - n is any length from 0 to 2^23, and steps is from 0 to 64.
//   - `in` and `out` are ordinary, pageable arrays on the host. They do not overlap.
//   - Only CUDA's copies may use them, and your host code may not. Leave `in` as it is.
//   - Apart from copies into `out`, at most 64 bytes may be copied to the host.
//   - Allocate the device memory that you need, and free all of it. The time of every call counts.
#include "supplied/given.cuh"

constexpr int kThreads = 256;

// A point at an end of the rod counts as its own missing neighbour.
__global__ void spread_kernel(const unsigned* rod, unsigned* next, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) next[i] = spread(rod[max(i - 1, 0)], rod[i], rod[min(i + 1, n - 1)]);
}

void transfer(const unsigned* in, unsigned* out, int n, int steps) {
  // TODO: allocate two arrays on the GPU, and copy `in` into one of them.
  // TODO: launch the kernel for each step. Then copy the result to `out`, and free the arrays.
}
