// expect: out-of-bounds
// Two extern __shared__ arrays are taken for two places. Each thread keeps to its own index.
#include "case.cuh"

__global__ void spread(const int* in, int* out) {
  extern __shared__ int low[];  // <-
#ifdef FIXED
  int* high = low + blockDim.x;
#else
  extern __shared__ int high[];  // <-
#endif
  low[threadIdx.x] = in[threadIdx.x] - 1;   // <-
  high[threadIdx.x] = in[threadIdx.x] + 1;  // <-
  __syncthreads();
  unsigned other = blockDim.x - 1 - threadIdx.x;
  out[threadIdx.x] = high[other] - low[other];  // <-
}

int main() {
  int* out = filled(64, 0);
  spread<<<1, 64, 2 * 64 * sizeof(int)>>>(filled(64, 5), out);
  return verdict(out, 2);
}
