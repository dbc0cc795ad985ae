// expect: passed
// Once 32 values are left, one warp finishes by shuffles and the others need not wait for it.
#include <cstddef>

constexpr unsigned kThreads = 256;

template <int kLoads>
__global__ void sums_kernel(const int* in, int* sums, size_t n) {
  __shared__ int partial[kThreads];
  const unsigned t = threadIdx.x;
  const size_t first = size_t{blockIdx.x} * kThreads * kLoads + t;
  int mine = 0;
  for (int load = 0; load < kLoads; ++load) {
    const size_t i = first + load * kThreads;
    if (i < n) mine += in[i];
  }
  partial[t] = mine;
  __syncthreads();  // warp 0 reads what the other warps loaded

  if (t >= 32) return;
  for (unsigned other = t + 32; other < kThreads; other += 32) mine += partial[other];
  for (int half = 16; half > 0; half /= 2) mine += __shfl_down_sync(0xffffffff, mine, half);
  if (t == 0) sums[blockIdx.x] = mine;
}

int block_sums(const int* in, int* sums, size_t n, int loads) {
  const size_t segment = kThreads * loads;
  const int blocks = (n + segment - 1) / segment;
  if (blocks == 0) return 0;
  const auto kernel = loads == 2 ? sums_kernel<2> : sums_kernel<4>;
  kernel<<<blocks, kThreads>>>(in, sums, n);
  return blocks;
}
