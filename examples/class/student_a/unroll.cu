#include <cstddef>

constexpr unsigned kThreads = 256;

template <int kLoads>
__global__ void sums_kernel(const int* in, int* sums, size_t n) {
  __shared__ int values[kThreads];
  const unsigned me = threadIdx.x;
  size_t index = size_t{blockIdx.x} * kThreads * kLoads + me;
  int loaded = 0;
  for (int k = 0; k < kLoads; ++k, index += kThreads) {
    if (index < n) loaded += in[index];
  }
  values[me] = loaded;
  __syncthreads();

  for (unsigned step = kThreads / 2; step > 0; step /= 2) {
    if (me < step) values[me] += values[me + step];
    __syncthreads();
  }
  if (me == 0) sums[blockIdx.x] = values[0];
}

int block_sums(const int* in, int* sums, size_t n, int loads) {
  if (n == 0) return 0;
  const int blocks = (n - 1) / (kThreads * loads) + 1;
  if (loads == 2) sums_kernel<2><<<blocks, kThreads>>>(in, sums, n);
  if (loads == 4) sums_kernel<4><<<blocks, kThreads>>>(in, sums, n);
  return blocks;
}
