// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// All warps take their ranks from one counter, in the order in which they arrive. So a pass undoes
// the order of the passes before it.
#include "supplied/scan.cuh"

constexpr unsigned kThreads = 256;
constexpr unsigned kWarps = kThreads / 32;
constexpr unsigned kItems = 16;  // in each thread
constexpr unsigned kTile = kThreads * kItems;
constexpr unsigned kDigits = 256;  // as many as there are threads

// A warp has a stretch of the tile to itself, and goes through it 32 keys at a time.
__device__ unsigned index_of(unsigned item) {
  return blockIdx.x * kTile + (threadIdx.x / 32 * kItems + item) * 32 + threadIdx.x % 32;
}

// Past the end there is the largest key. It stays behind all real keys, and is never stored.
__device__ unsigned key_at(const unsigned* keys, unsigned n, unsigned item) {
  return index_of(item) < n ? keys[index_of(item)] : 0xffffffff;
}

// `counts` has a row for each digit, and a column for each tile.
__global__ void count_digits(const unsigned* keys, unsigned n, unsigned shift, unsigned* counts) {
  __shared__ unsigned of_tile[kDigits];
  of_tile[threadIdx.x] = 0;
  unsigned own[kItems];
  for (unsigned item = 0; item < kItems; ++item) own[item] = key_at(keys, n, item);
  __syncthreads();  // all counts are 0
  for (const unsigned key : own) atomicAdd(&of_tile[(key >> shift) % kDigits], 1);
  __syncthreads();  // all keys are counted
  counts[threadIdx.x * gridDim.x + blockIdx.x] = of_tile[threadIdx.x];
}

// One block for each digit.
__global__ void scan_counts(unsigned* counts, unsigned tiles, unsigned* totals) {
  const unsigned total = scan_in_place(&counts[blockIdx.x * tiles], tiles);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void move_keys(const unsigned* keys, unsigned* to, unsigned n, unsigned shift,
                          const unsigned* before_tiles, const unsigned* totals) {
  __shared__ unsigned places[kWarps][kDigits];  // each warp's counts, and later its first places
  const unsigned warp = threadIdx.x / 32;
  unsigned own[kItems];
  for (unsigned item = 0; item < kItems; ++item) own[item] = key_at(keys, n, item);
  for (unsigned digit = threadIdx.x % 32; digit < kDigits; digit += 32) places[warp][digit] = 0;
  __syncthreads();  // all counts are 0
  unsigned ranks[kItems];
#pragma unroll
  for (unsigned item = 0; item < kItems; ++item)
    ranks[item] = index_of(item) < n ? atomicAdd(&places[0][(own[item] >> shift) % kDigits], 1) : 0;
  __syncthreads();  // all warps have counted

  // Now each thread looks after one digit.
  unsigned place =
      block_scan(totals[threadIdx.x]).before + before_tiles[threadIdx.x * gridDim.x + blockIdx.x];
  for (unsigned each = 0; each < kWarps; ++each) {
    const unsigned count = places[each][threadIdx.x];
    places[each][threadIdx.x] = place;
    place += count;
  }
  __syncthreads();  // all first places are known

#pragma unroll
  for (unsigned item = 0; item < kItems; ++item) {
    if (index_of(item) < n) to[places[0][(own[item] >> shift) % kDigits] + ranks[item]] = own[item];
  }
}

void sort(const unsigned* in, unsigned* out, unsigned n, unsigned* scratch) {
  if (n == 0) return;
  const unsigned tiles = (n + kTile - 1) / kTile;
  unsigned* const totals = scratch + n;
  unsigned* const counts = totals + kDigits;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    unsigned* const to = shift % 16 == 0 ? scratch : out;
    count_digits<<<tiles, kThreads>>>(in, n, shift, counts);
    scan_counts<<<kDigits, kThreads>>>(counts, tiles, totals);
    move_keys<<<tiles, kThreads>>>(in, to, n, shift, counts, totals);
    in = to;
  }
}
