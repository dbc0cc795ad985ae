// expect: race
// The loop has its barrier at the top, so nothing orders its last round before the code that
// follows.
#include "case.cuh"

__device__ int last_two(const int* sums) {
  return sums[0] + sums[32];  // <-
}

__global__ void sum(int* out) {
  __shared__ int sums[256];
  sums[threadIdx.x] = 1;
  for (int half = blockDim.x / 2; half > 32; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];  // <-
  }
  if (kFixed) __syncthreads();
  if (threadIdx.x == 0) *out = last_two(sums);
}

int main() {
  int* out = filled(1, 0);
  sum<<<1, 256>>>(out);
  return verdict(out, 8);
}
