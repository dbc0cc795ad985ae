// A halving tree in shared memory down to one warp, which finishes with shuffles.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int part[kThreads];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * kThreads + t;
  part[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned half = kThreads / 2; half >= 64; half >>= 1) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  if (t < 32) {
    int v = part[t] + part[t + 32];
    for (int d = 16; d > 0; d >>= 1) v += __shfl_down_sync(0xffffffff, v, d);
    if (t == 0) sums[blockIdx.x] = v;
  }
}
