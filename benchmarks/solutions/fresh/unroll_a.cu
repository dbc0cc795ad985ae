// Copies the whole segment to shared memory, and adds it in a tree with doubling strides.
#include <cstddef>

template <int kLoads>
__global__ void sums_kernel(const int* in, int* sums, size_t n) {
  const int size = 256 * kLoads;
  __shared__ int s[size];
  for (int j = threadIdx.x; j < size; j += 256) {
    size_t i = (size_t)blockIdx.x * size + j;
    s[j] = i < n ? in[i] : 0;
  }
  __syncthreads();
  for (int stride = 1; stride < size; stride *= 2) {
    for (int j = 2 * stride * threadIdx.x; j < size; j += 2 * stride * 256) s[j] += s[j + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = s[0];
}

int block_sums(const int* in, int* sums, size_t n, int loads) {
  int blocks = (n + 256 * loads - 1) / (256 * loads);
  if (blocks == 0) return 0;
  if (loads == 2)
    sums_kernel<2><<<blocks, 256>>>(in, sums, n);
  else
    sums_kernel<4><<<blocks, 256>>>(in, sums, n);
  return blocks;
}
