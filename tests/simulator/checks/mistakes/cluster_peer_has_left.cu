// expect: race
// A block reads the shared memory of the other block in its cluster, which may have ended by then.
#include <cooperative_groups.h>

#include "case.cuh"

__global__ void __cluster_dims__(2, 1, 1) swap_halves(int* out) {
  __shared__ int half[64];
  const auto cluster = cooperative_groups::this_cluster();
  half[threadIdx.x] = 7 * cluster.block_rank();
  cluster.sync();
  const int* const other = cluster.map_shared_rank(half, 1 - cluster.block_rank());
  out[blockIdx.x * 64 + threadIdx.x] = other[threadIdx.x];  // <-
  if (kFixed) cluster.sync();
}

int main() {
  int* out = filled(128, 0);
  swap_halves<<<2, 64>>>(out);
  return verdict(out, 7);
}
