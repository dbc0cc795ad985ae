// Coalesced loads, a butterfly of shuffles in each warp, and thread 0 adds the eight results.
#include <cstddef>

constexpr unsigned kThreads = 256;

template <int kLoads>
__global__ void sums_kernel(const int* __restrict__ in, int* __restrict__ sums, size_t n) {
  __shared__ int warps[kThreads / 32];
  const size_t first = size_t{blockIdx.x} * kThreads * kLoads + threadIdx.x;
  int v = 0;
#pragma unroll
  for (int k = 0; k < kLoads; ++k) {
    const size_t i = first + k * kThreads;
    v += i < n ? in[i] : 0;
  }
  for (int mask = 1; mask < 32; mask <<= 1) v += __shfl_xor_sync(0xffffffff, v, mask);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned w = 1; w < kThreads / 32; ++w) v += warps[w];
    sums[blockIdx.x] = v;
  }
}

int block_sums(const int* in, int* sums, size_t n, int loads) {
  if (n == 0) return 0;
  const int segments = (n - 1) / (kThreads * loads) + 1;
  if (loads == 4) {
    sums_kernel<4><<<segments, kThreads>>>(in, sums, n);
  } else {
    sums_kernel<2><<<segments, kThreads>>>(in, sums, n);
  }
  return segments;
}
