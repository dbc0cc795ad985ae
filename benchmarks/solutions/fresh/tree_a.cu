// A tree of neighbouring pairs, which picks its threads with a remainder.
#include <cstddef>

__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int data[256];
  int t = threadIdx.x;
  size_t i = (size_t)blockIdx.x * blockDim.x + t;
  data[t] = 0;
  if (i < n) data[t] = in[i];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (t % (2 * step) == 0) data[t] = data[t] + data[t + step];
  }
  if (t == 0) sums[blockIdx.x] = data[0];
}
