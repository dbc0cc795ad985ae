#include <cstddef>

constexpr unsigned kThreads = 64;
constexpr unsigned kMostBlocks = 1024;

__global__ void sum_kernel(const int* in, size_t n, int* sums) {
  __shared__ double values[kThreads];
  const size_t t = threadIdx.x;
  double mine = 0.0;
  for (size_t i = (size_t)blockIdx.x * 2 * kThreads + t; i < n;
       i += (size_t)gridDim.x * 2 * kThreads) {
    mine += in[i];
    if (i + kThreads < n) mine += in[i + kThreads];
  }
  values[t] = mine;
  for (size_t half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) values[t] += values[t + half];
  }
  if (t == 0) sums[blockIdx.x] = (int)(long long)values[0];
}

void sum(const int* in, size_t n, int* partials, int* total) {
  size_t blocks = n / (2 * kThreads) + 1;
  if (blocks > kMostBlocks) blocks = kMostBlocks;
  sum_kernel<<<blocks, kThreads>>>(in, n, partials);
  sum_kernel<<<1, kThreads>>>(partials, blocks, total);
}
