// expect: passed
// One pass: each block publishes its tile's sum, and adds up those of the tiles before it.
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

// What a tile has published: a sum in the low half, and in the high half what it is the sum of.
// Both are in one word, so no fence is needed. It is 0 until then.
using Status = unsigned long long;
constexpr Status kOfTile = 1ULL << 32;
constexpr Status kUpToTile = 2ULL << 32;

// Tiles are handed out as blocks start, so every earlier tile has a running block.
__device__ unsigned take_tile(Status* next) {
  __shared__ unsigned tile;
  if (threadIdx.x == 0) tile = atomicAdd(next, 1);
  __syncthreads();
  return tile;
}

// Gives all threads the sum of the tiles before this one. The first warp looks at 32 at a time.
__device__ int look_back(Status* statuses, unsigned tile, int of_tile) {
  __shared__ int result;
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0) atomicExch(&statuses[tile], kOfTile | unsigned(of_tile));
    int before = 0;
    unsigned complete = 0;  // a bit for each lane whose sum goes back to the start
    for (int other = int(tile - 1 - threadIdx.x); complete == 0; other -= 32) {
      Status status = other < 0 ? kUpToTile : 0;
      while (status == 0) status = static_cast<volatile Status*>(statuses)[other];
      complete = __ballot_sync(0xffffffff, status >= kUpToTile);
      const bool is_needed = complete == 0 || int(threadIdx.x) < __ffs(complete);
      before += __shfl_sync(0xffffffff, warp_scan(is_needed ? int(status) : 0), 31);
    }
    if (threadIdx.x == 0) {
      atomicExch(&statuses[tile], kUpToTile | unsigned(before + of_tile));
      result = before;
    }
  }
  __syncthreads();
  return result;
}

__global__ void scan_tiles(const int* in, int* out, size_t n, Status* statuses) {
  const unsigned tile = take_tile(&statuses[gridDim.x]);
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
  const Sums sums = sum_warps(in_warp);
  const int before = look_back(statuses, tile, sums.all) + sums.before;
  for (unsigned item = 0; item < kItems; ++item) {
    const size_t i = index_of(tile, item);
    if (i < n) out[i] = before + own[item];
  }
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  const unsigned tiles = n / kTile + 1;
  Status* statuses = reinterpret_cast<Status*>(scratch);  // and after them, the next tile
  cudaMemsetAsync(statuses, 0, (tiles + 1) * sizeof(Status));
  scan_tiles<<<tiles, kThreads>>>(in, out, n, statuses);
}
