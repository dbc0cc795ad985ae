// A grid-stride loop on 256 blocks of 128, and one thread that adds the partial sums.
#include <cstddef>

const int THREADS = 128;
const int BLOCKS = 256;

__global__ void partial_sums(const int* in, size_t n, int* sums) {
  __shared__ int s[THREADS];
  int acc = 0;
  for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < n; i += THREADS * BLOCKS) acc += in[i];
  s[threadIdx.x] = acc;
  for (int h = THREADS / 2; h >= 1; h >>= 1) {
    __syncthreads();
    if (threadIdx.x < h) s[threadIdx.x] += s[threadIdx.x + h];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = s[0];
}

__global__ void finish(const int* sums, int* total) {
  int acc = 0;
  for (int b = 0; b < BLOCKS; b++) acc += sums[b];
  *total = acc;
}

void sum(const int* in, size_t n, int* partials, int* total) {
  partial_sums<<<BLOCKS, THREADS>>>(in, n, partials);
  finish<<<1, 1>>>(partials, total);
}
