// Sixteen threads each add a run of 16 shared values, and thread 0 adds their results.
#include <cstddef>

__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int values[256];
  __shared__ int runs[16];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * 256 + t;
  values[t] = i < n ? in[i] : 0;
  __syncthreads();
  if (t < 16) {
    int s = 0;
    for (int j = 0; j < 16; ++j) s += values[t * 16 + j];
    runs[t] = s;
  }
  __syncthreads();
  if (t == 0) {
    int s = 0;
    for (int j = 0; j < 16; ++j) s += runs[j];
    sums[blockIdx.x] = s;
  }
}
