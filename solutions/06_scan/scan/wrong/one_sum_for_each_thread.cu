// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// only-at: large sizes
// The second pass takes one sum in each thread, so it ends after 256 tiles.
#include <cstddef>

constexpr unsigned kThreads = 256;
constexpr unsigned kWarps = kThreads / 32;
constexpr unsigned kItems = 16;  // in each thread
constexpr unsigned kTile = kThreads * kItems;

// Each lane gets the sum of its own value and those of the lanes below it.
__device__ int warp_scan(int value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const int below = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 >= distance) value += below;
  }
  return value;
}

struct Sums {
  int before;  // of the block's earlier warps
  int all;
};

// `of_own_warp` is needed only from lane 31.
__device__ Sums sum_warps(int of_own_warp) {
  __shared__ int of_warp[kWarps];
  if (threadIdx.x % 32 == 31) of_warp[threadIdx.x / 32] = of_own_warp;
  __syncthreads();
  Sums sums{};
  for (unsigned warp = 0; warp < kWarps; ++warp) {
    if (warp < threadIdx.x / 32) sums.before += of_warp[warp];
    sums.all += of_warp[warp];
  }
  return sums;
}

// A warp has a stretch of the tile to itself, and goes through it 32 elements at a time.
__device__ size_t index_of(unsigned tile, unsigned item) {
  return size_t{tile} * kTile + (threadIdx.x / 32 * kItems + item) * 32 + threadIdx.x % 32;
}

__global__ void sum_tiles(const int* in, size_t n, int* sums) {
  int own = 0;
  for (unsigned item = 0; item < kItems; ++item) {
    const size_t i = index_of(blockIdx.x, item);
    own += i < n ? in[i] : 0;
  }
  const int all = sum_warps(warp_scan(own)).all;
  if (threadIdx.x == 0) sums[blockIdx.x] = all;
}

// One block turns each tile's sum into the sum of all the tiles before it.
__global__ void scan_sums(int* sums, unsigned tiles) {
  const unsigned share = 1;
  const unsigned first = threadIdx.x * share;
  const unsigned end = min(first + share, tiles);
  int own = 0;
  for (unsigned i = first; i < end; ++i) own += sums[i];
  const int in_warp = warp_scan(own);
  int before = sum_warps(in_warp).before + in_warp - own;
  for (unsigned i = first; i < end; ++i) {
    const int sum = sums[i];
    sums[i] = before;
    before += sum;
  }
}

__global__ void scan_tiles(const int* in, int* out, size_t n, const int* before_tiles) {
  const unsigned tile = blockIdx.x;
  int own[kItems];
  for (unsigned item = 0; item < kItems; ++item) {
    const size_t i = index_of(tile, item);
    own[item] = i < n ? in[i] : 0;
  }
  int in_warp = 0;
  for (int& value : own) {
    value = in_warp + warp_scan(value);
    in_warp = __shfl_sync(0xffffffff, value, 31);
  }
  const int before = before_tiles[tile] + sum_warps(in_warp).before;
  for (unsigned item = 0; item < kItems; ++item) {
    const size_t i = index_of(tile, item);
    if (i < n) out[i] = before + own[item];
  }
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  const unsigned tiles = n / kTile + 1;
  sum_tiles<<<tiles, kThreads>>>(in, n, scratch);
  scan_sums<<<1, kThreads>>>(scratch, tiles);
  scan_tiles<<<tiles, kThreads>>>(in, out, n, scratch);
}
