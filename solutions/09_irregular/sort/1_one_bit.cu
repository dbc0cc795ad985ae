// expect: slow
// cause: extra-passes
// Each pass is lab 06's filter, twice over: the keys whose bit is 0, and then the others. So every
// key goes through memory 32 times.
#include "supplied/scan.cuh"

constexpr unsigned kThreads = 256;
constexpr unsigned kItems = 16;  // in each thread
constexpr unsigned kTile = kThreads * kItems;

// A warp has a stretch of the tile to itself, and goes through it 32 keys at a time.
__device__ unsigned index_of(unsigned item) {
  return blockIdx.x * kTile + (threadIdx.x / 32 * kItems + item) * 32 + threadIdx.x % 32;
}

// Past the end there is the largest key. It stays behind all real keys, and is never stored.
__device__ unsigned key_at(const unsigned* keys, unsigned n, unsigned item) {
  return index_of(item) < n ? keys[index_of(item)] : 0xffffffff;
}

__global__ void count_zeros(const unsigned* keys, unsigned n, unsigned bit, unsigned* counts) {
  unsigned zeros = 0;
  for (unsigned item = 0; item < kItems; ++item) zeros += (key_at(keys, n, item) & bit) == 0;
  const unsigned all = block_scan(zeros).all;
  if (threadIdx.x == 0) counts[blockIdx.x] = all;
}

__global__ void scan_counts(unsigned* counts, unsigned tiles) {
  const unsigned total = scan_in_place(counts, tiles);
  if (threadIdx.x == 0) counts[tiles] = total;
}

__global__ void move_keys(const unsigned* keys, unsigned* to, unsigned n, unsigned bit,
                          const unsigned* before_tiles) {
  unsigned own[kItems];
  unsigned zeros = 0;
  for (unsigned item = 0; item < kItems; ++item) {
    own[item] = key_at(keys, n, item);
    zeros += (own[item] & bit) == 0;
  }
  const unsigned all_zeros = before_tiles[gridDim.x];
  unsigned before = before_tiles[blockIdx.x] + __shfl_sync(0xffffffff, block_scan(zeros).before, 0);
#pragma unroll
  for (unsigned item = 0; item < kItems; ++item) {
    const bool is_zero = (own[item] & bit) == 0;
    const unsigned with_zero = __ballot_sync(0xffffffff, is_zero);
    const unsigned earlier = before + __popc(with_zero & ((1U << threadIdx.x % 32) - 1));
    if (index_of(item) < n)
      to[is_zero ? earlier : all_zeros + index_of(item) - earlier] = own[item];
    before += __popc(with_zero);
  }
}

void sort(const unsigned* in, unsigned* out, unsigned n, unsigned* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + kTile - 1) / kTile;
  unsigned* const counts = scratch + n;
  for (unsigned pass = 0; pass < 32; ++pass) {
    unsigned* const to = pass % 2 == 0 ? scratch : out;
    count_zeros<<<tiles, kThreads>>>(in, n, 1U << pass, counts);
    scan_counts<<<1, 1024>>>(counts, tiles);
    move_keys<<<tiles, kThreads>>>(in, to, n, 1U << pass, counts);
    in = to;
  }
}
