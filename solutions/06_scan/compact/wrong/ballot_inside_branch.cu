// expect: wrong
// on-simulator: wrong-value
// The ballot names all 32 lanes, but those with nothing to keep skip it, and lose their place.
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

__global__ void count_tiles(const int* in, size_t n, int* sums) {
  int own = 0;
  for (unsigned item = 0; item < kItems; ++item) {
    const size_t i = index_of(blockIdx.x, item);
    own += i < n && in[i] > 0;
  }
  const int all = sum_warps(warp_scan(own)).all;
  if (threadIdx.x == 0) sums[blockIdx.x] = all;
}

// One block turns each tile's sum into the sum of all the tiles before it.
__global__ void scan_sums(int* sums, unsigned tiles) {
  const unsigned share = (tiles + kThreads - 1) / kThreads;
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

__global__ void keep_positive(const int* in, size_t n, int* out, int* count,
                              const int* before_tiles) {
  const unsigned tile = blockIdx.x;
  int own[kItems];
  int kept = 0;
  for (unsigned item = 0; item < kItems; ++item) {
    const size_t i = index_of(tile, item);
    own[item] = i < n ? in[i] : 0;
    kept += own[item] > 0;
  }
  const Sums sums = sum_warps(warp_scan(kept));
  const int before = before_tiles[tile];
  if (tile == gridDim.x - 1 && threadIdx.x == 0) *count = before + sums.all;

  const unsigned lanes_below = (1U << threadIdx.x % 32) - 1;
  int place = before + sums.before;
  for (const int value : own) {
    if (value <= 0) continue;
    const unsigned keepers = __ballot_sync(0xffffffff, true);
    out[place + __popc(keepers & lanes_below)] = value;
    place += __popc(keepers);
  }
}

void compact(const int* in, size_t n, int* out, int* count, int* scratch) {
  const unsigned tiles = n / kTile + 1;
  count_tiles<<<tiles, kThreads>>>(in, n, scratch);
  scan_sums<<<1, kThreads>>>(scratch, tiles);
  keep_positive<<<tiles, kThreads>>>(in, n, out, count, scratch);
}
