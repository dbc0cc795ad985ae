// expect: race
// A block barrier is taken to complete an asynchronous copy into shared memory.
#include <cuda_pipeline.h>

#include "case.cuh"

__global__ void reverse(const int* in, int* out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));  // <-
  __pipeline_commit();
  if (kFixed) __pipeline_wait_prior(0);
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // <-
}

int main() {
  int* out = filled(64, 0);
  reverse<<<1, 64>>>(filled(64, 9), out);
  return verdict(out, 9);
}
