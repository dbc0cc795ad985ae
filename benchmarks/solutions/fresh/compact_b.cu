// Ballots in tiles of 1,024 with one element a thread, and one block that scans the tiles' counts.
#include <cstddef>

constexpr int kTile = 1024;

__device__ int warp_scan(int v) {
  for (unsigned d = 1; d < 32; d *= 2) {
    int below = __shfl_up_sync(0xffffffff, v, d);
    if (threadIdx.x % 32 >= d) v += below;
  }
  return v;
}

__global__ void count_tiles(const int* in, size_t n, int* counts) {
  __shared__ int kept;
  if (threadIdx.x == 0) kept = 0;
  __syncthreads();
  size_t i = (size_t)blockIdx.x * kTile + threadIdx.x;
  unsigned votes = __ballot_sync(0xffffffff, i < n && in[i] > 0);
  if (threadIdx.x % 32 == 0) atomicAdd(&kept, __popc(votes));
  __syncthreads();
  if (threadIdx.x == 0) counts[blockIdx.x] = kept;
}

__global__ void scan_counts(int* counts, int tiles, int* count) {
  __shared__ int warps[32];
  int warp = threadIdx.x / 32, carry = 0;
  for (int base = 0; base < tiles; base += kTile) {
    int i = base + threadIdx.x;
    int v = i < tiles ? counts[i] : 0;
    int s = warp_scan(v);
    if (threadIdx.x % 32 == 31) warps[warp] = s;
    __syncthreads();
    if (warp == 0) warps[threadIdx.x] = warp_scan(warps[threadIdx.x]);
    __syncthreads();
    if (i < tiles) counts[i] = carry + (warp ? warps[warp - 1] : 0) + s - v;
    carry += warps[31];
    __syncthreads();
  }
  if (threadIdx.x == 0) *count = carry;
}

__global__ void place(const int* in, size_t n, const int* starts, int* out) {
  __shared__ int warps[32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  size_t i = (size_t)blockIdx.x * kTile + threadIdx.x;
  int v = i < n ? in[i] : 0;
  unsigned votes = __ballot_sync(0xffffffff, v > 0);
  if (lane == 0) warps[warp] = __popc(votes);
  __syncthreads();
  int at = starts[blockIdx.x];
  for (int w = 0; w < warp; w++) at += warps[w];
  if (v > 0) out[at + __popc(votes & ((1u << lane) - 1))] = v;
}

void compact(const int* in, size_t n, int* out, int* count, int* scratch) {
  int tiles = (n + kTile - 1) / kTile;
  if (tiles > 0) count_tiles<<<tiles, kTile>>>(in, n, scratch);
  scan_counts<<<1, kTile>>>(scratch, tiles, count);
  if (tiles > 0) place<<<tiles, kTile>>>(in, n, scratch, out);
}
