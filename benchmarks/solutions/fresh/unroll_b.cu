// Each thread adds neighbouring elements in a loop of run-time length, then a halving tree.
#include <cstddef>

__global__ void sums_kernel(const int* in, int* sums, size_t n, int loads) {
  __shared__ int cache[256];
  unsigned tid = threadIdx.x;
  size_t base = ((size_t)blockIdx.x * blockDim.x + tid) * loads;
  int mine = 0;
  for (int k = 0; k < loads; k++) {
    if (base + k < n) mine += in[base + k];
  }
  cache[tid] = mine;
  __syncthreads();
  unsigned active = blockDim.x / 2;
  while (active != 0) {
    if (tid < active) cache[tid] += cache[tid + active];
    __syncthreads();
    active /= 2;
  }
  if (tid == 0) sums[blockIdx.x] = cache[0];
}

int block_sums(const int* in, int* sums, size_t n, int loads) {
  size_t segment = 256 * loads;
  int count = (n + segment - 1) / segment;
  if (count > 0) sums_kernel<<<count, 256>>>(in, sums, n, loads);
  return count;
}
