#include <cstddef>

constexpr unsigned kThreads = 256;
constexpr unsigned kMostBlocks = 1024;

__global__ void sum_kernel(const int* in, size_t n, int* sums) {
  __shared__ int values[kThreads];
  const unsigned me = threadIdx.x;
  const size_t stride = size_t{gridDim.x} * 2 * kThreads;
  int loaded = 0;
  for (size_t index = size_t{blockIdx.x} * 2 * kThreads + me; index < n; index += stride) {
    loaded += in[index];
    if (index + kThreads < n) loaded += in[index + kThreads];
  }
  values[me] = loaded;
  __syncthreads();

  for (unsigned step = kThreads / 2; step > 0; step /= 2) {
    if (me < step) values[me] += values[me + step];
    __syncthreads();
  }
  if (me == 0) sums[blockIdx.x] = values[0];
}

void sum(const int* in, size_t n, int* partials, int* total) {
  const size_t wanted = n / (2 * kThreads) + 1;
  const unsigned blocks = wanted < kMostBlocks ? wanted : kMostBlocks;
  sum_kernel<<<blocks, kThreads>>>(in, n, partials);
  sum_kernel<<<1, kThreads>>>(partials, blocks, total);
}
