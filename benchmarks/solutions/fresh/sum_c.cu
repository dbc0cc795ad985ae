// int4 loads in a grid-stride loop and shuffles, launched twice.
#include <cstddef>

constexpr unsigned kThreads = 512;
constexpr unsigned kBlocks = 528;

__device__ int warp_sum(int v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  return v;
}

__global__ void sum_kernel(const int* in, size_t n, int* sums) {
  __shared__ int warps[kThreads / 32];
  const size_t id = size_t{blockIdx.x} * kThreads + threadIdx.x;
  int v = 0;
  for (size_t i = id; i < n / 4; i += size_t{gridDim.x} * kThreads) {
    const int4 q = reinterpret_cast<const int4*>(in)[i];
    v += q.x + q.y + q.z + q.w;
  }
  if (id < n % 4) v += in[n - 1 - id];
  v = warp_sum(v);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x < 32) {
    v = warp_sum(threadIdx.x < kThreads / 32 ? warps[threadIdx.x] : 0);
    if (threadIdx.x == 0) sums[blockIdx.x] = v;
  }
}

void sum(const int* in, size_t n, int* partials, int* total) {
  sum_kernel<<<kBlocks, kThreads>>>(in, n, partials);
  sum_kernel<<<1, kThreads>>>(partials, kBlocks, total);
}
