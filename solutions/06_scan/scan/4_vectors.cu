// expect: passed
// Larger tiles, so fewer look-backs. A thread scans four neighbours by itself, which saves three
// shuffles in four.
#include <cstddef>

constexpr unsigned kThreads = 256;
constexpr unsigned kWarps = kThreads / 32;
constexpr unsigned kItems = 32;  // in each thread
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

constexpr unsigned kVectors = kItems / 4;

__device__ int4 load4(const int* in, size_t n, size_t i) {
  if (i + 4 <= n) return *reinterpret_cast<const int4*>(in + i);
  return {i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0};
}

__device__ void store4(int* out, size_t n, size_t i, int4 four) {
  if (i + 4 <= n) return __stwb(reinterpret_cast<int4*>(out + i), four);
  if (i < n) out[i] = four.x;
  if (i + 1 < n) out[i + 1] = four.y;
  if (i + 2 < n) out[i + 2] = four.z;
}

__global__ void scan_tiles(const int* in, int* out, size_t n, Status* statuses) {
  const unsigned tile = take_tile(&statuses[gridDim.x]);
  const size_t first = size_t{tile} * kTile + threadIdx.x / 32 * 32 * kItems + threadIdx.x % 32 * 4;
  int4 own[kVectors];
#pragma unroll
  for (unsigned v = 0; v < kVectors; ++v) own[v] = load4(in, n, first + v * 128);

  // The sum first, since other blocks wait for it.
  int total = 0;
  for (const int4& four : own) total += four.x + four.y + four.z + four.w;
  const Sums sums = sum_warps(warp_scan(total));
  int before = look_back(statuses, tile, sums.all) + sums.before;
#pragma unroll
  for (unsigned v = 0; v < kVectors; ++v) {
    const auto [x, y, z, w] = own[v];
    const int last = before + warp_scan(x + y + z + w);
    store4(out, n, first + v * 128, {last - w - z - y, last - w - z, last - w, last});
    before = __shfl_sync(0xffffffff, last, 31);
  }
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  const unsigned tiles = n / kTile + 1;
  Status* statuses = reinterpret_cast<Status*>(scratch);  // and after them, the next tile
  cudaMemsetAsync(statuses, 0, (tiles + 1) * sizeof(Status));
  scan_tiles<<<tiles, kThreads>>>(in, out, n, statuses);
}
