// expect: race
// A bulk copy reads shared memory through the async proxy, which a barrier alone does not order
// after the threads' ordinary stores.
#include "case.cuh"

__global__ void store_tile(int* out) {
  __shared__ alignas(16) int tile[64];
  const unsigned from = __cvta_generic_to_shared(tile);
  tile[threadIdx.x] = 9;  // <-
  if (kFixed) asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x != 0) return;
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256;"
               :
               : "l"(out), "r"(from)  // <-
               : "memory");
  asm volatile("cp.async.bulk.commit_group;\ncp.async.bulk.wait_group 0;" ::: "memory");
}

int main() {
  int* out = filled(64, 0);
  store_tile<<<1, 64>>>(out);
  return verdict(out, 9);
}
