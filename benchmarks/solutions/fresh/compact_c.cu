// Tiles of 4,096, in which each warp keeps 512 elements in registers and places them with ballots.
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kEach = 16;
constexpr int kTile = kThreads * kEach;
constexpr unsigned kAll = 0xffffffff;

__device__ int warp_scan(int value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const int below = __shfl_up_sync(kAll, value, distance);
    if (threadIdx.x % 32 >= distance) value += below;
  }
  return value;
}

// The sum of the values of all earlier threads. Call it once in a kernel.
__device__ int block_before(int value) {
  __shared__ int warps[32];
  const int scanned = warp_scan(value);
  if (threadIdx.x % 32 == 31) warps[threadIdx.x / 32] = scanned;
  __syncthreads();
  int before = scanned - value;
  for (unsigned w = 0; w < threadIdx.x / 32; ++w) before += warps[w];
  return before;
}

__global__ void count_kernel(const int* in, int n, int* counts) {
  int mine = 0;
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
    const int i = blockIdx.x * kTile + j * kThreads + threadIdx.x;
    mine += (i < n ? in[i] : 0) > 0;
  }
  const int before = block_before(mine);
  if (threadIdx.x == kThreads - 1) counts[blockIdx.x] = before + mine;
}

__global__ void offsets_kernel(const int* counts, int tiles, int* offsets, int* count) {
  const int each = (tiles + 1023) / 1024;
  const int begin = threadIdx.x * each, end = min(begin + each, tiles);
  int mine = 0;
  for (int t = begin; t < end; ++t) mine += counts[t];
  int at = block_before(mine);
  for (int t = begin; t < end; ++t) {
    offsets[t] = at;
    at += counts[t];
  }
  if (threadIdx.x == 1023) *count = at;
}

__global__ void write_kernel(const int* in, int n, const int* offsets, int* out) {
  const int lane = threadIdx.x % 32;
  const int first = blockIdx.x * kTile + threadIdx.x / 32 * 32 * kEach + lane;
  int v[kEach];
  int mine = 0;
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
    v[j] = first + 32 * j < n ? in[first + 32 * j] : 0;
    mine += v[j] > 0;
  }
  int at = offsets[blockIdx.x] + __shfl_sync(kAll, block_before(mine), 0);
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
    const unsigned votes = __ballot_sync(kAll, v[j] > 0);
    if (v[j] > 0) out[at + __popc(votes & ((1u << lane) - 1))] = v[j];
    at += __popc(votes);
  }
}

void compact(const int* in, size_t n, int* out, int* count, int* scratch) {
  const int tiles = n / kTile + 1;
  count_kernel<<<tiles, kThreads>>>(in, n, scratch);
  offsets_kernel<<<1, 1024>>>(scratch, tiles, scratch + tiles, count);
  write_kernel<<<tiles, kThreads>>>(in, n, scratch + tiles, out);
}
