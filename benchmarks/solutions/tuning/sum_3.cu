#include <cstddef>

constexpr unsigned kThreads = 256;
constexpr unsigned kBlocks = 960;
constexpr unsigned kTile = 4 * kThreads;

__global__ void sum_kernel(const int* in, size_t n, int* sums) {
  __shared__ int tile[kTile];
  const unsigned t = threadIdx.x;
  int total = 0;
  for (size_t base = size_t{blockIdx.x} * kTile; base < n; base += size_t{gridDim.x} * kTile) {
#pragma unroll
    for (unsigned j = 0; j < kTile; j += kThreads)
      tile[j + t] = base + j + t < n ? in[base + j + t] : 0;
    __syncthreads();
    for (unsigned half = kTile / 2; half > 0; half /= 2) {
      for (unsigned j = t; j < half; j += kThreads) tile[j] += tile[j + half];
      __syncthreads();
    }
    if (t == 0) total += tile[0];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = total;
}

__global__ void fold_kernel(const int* in, unsigned n, int* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&total, in[i]);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

void sum(const int* in, size_t n, int* partials, int* total) {
  sum_kernel<<<kBlocks, kThreads>>>(in, n, partials);
  fold_kernel<<<kBlocks / 32, 32>>>(partials, kBlocks, partials + kBlocks);
  fold_kernel<<<1, 32>>>(partials + kBlocks, kBlocks / 32, total);
}
