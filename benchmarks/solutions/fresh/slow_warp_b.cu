// Checksums first; then a second kernel gives each index record a warp, with a proof for each lane.
#include "supplied/hashing.cuh"

__global__ void checksums(const uint32_t* records, uint32_t* results, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) results[i] = checksum(records[i]);
}

__global__ void proofs(uint32_t* results, int n) {
  int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  int i = warp / kIndexRecords * kPageRecords + warp % kIndexRecords;
  if (i >= n) return;
  uint32_t x = proof(results[i], lane);
  for (int d = 16; d > 0; d /= 2) x ^= __shfl_xor_sync(0xffffffff, x, d);
  __syncwarp();
  if (lane == 0) results[i] = seal(x);
}

void audit(const uint32_t* records, uint32_t* results, int n) {
  if (n == 0) return;
  int pages = (n + kPageRecords - 1) / kPageRecords;
  checksums<<<(n + 255) / 256, 256>>>(records, results, n);
  proofs<<<pages * 4, 256>>>(results, n);
}
