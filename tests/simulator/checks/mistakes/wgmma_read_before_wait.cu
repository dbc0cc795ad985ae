// expect: race
// The sums of a wgmma are stored while the tensor cores may still be making them.
#include "case.cuh"

__global__ void multiply_ones(int* out) {
  __shared__ alignas(128) unsigned ones[128];
  ones[threadIdx.x] = 0x01010101;
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  const unsigned long long matrix = __cvta_generic_to_shared(ones) / 16;
  int4 sums{};
  asm volatile(
      "wgmma.fence.sync.aligned;\n"
      "wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, %4, %4, 1;\n"
      "wgmma.commit_group.sync.aligned;"
      : "+r"(sums.x), "+r"(sums.y), "+r"(sums.z), "+r"(sums.w)
      : "l"(matrix)
      : "memory");
  if (kFixed) asm volatile("wgmma.wait_group.sync.aligned 0;" : "+r"(sums.x)::"memory");
  out[threadIdx.x] = sums.x;  // <-
}

int main() {
  int* out = filled(128, 0);
  multiply_ones<<<1, 128>>>(out);
  return verdict(out, 32);
}
