// expect: passed
// One launch counts all four digits of every key. Then each pass is one launch, in which a tile
// learns of the earlier tiles by lab 06's look-back, so it reads each key only once.
#include "supplied/scan.cuh"

constexpr unsigned kThreads = 256;
constexpr unsigned kWarps = kThreads / 32;
constexpr unsigned kItems = 20;  // in each thread
constexpr unsigned kBlocksOnSm = 4;
constexpr unsigned kTile = kThreads * kItems;
constexpr unsigned kDigits = 256;
constexpr unsigned kPasses = 4;
constexpr unsigned kLooks = 4;  // at earlier tiles, that are in flight together

// What a tile has published for one digit: a count, and in the top bits what it counts. Both are in
// one word, so no fence is needed. It is 0 until then.
constexpr unsigned kOfTile = 1U << 30;
constexpr unsigned kUpToTile = 2U << 30;  // with all keys of smaller digits

struct Pass {
  unsigned totals[kDigits];
  unsigned next_tile;
};

__device__ unsigned digit_of(unsigned key, unsigned pass) {
  return __byte_perm(key, 0, 0x4440 + pass);
}

__global__ void count_digits(const unsigned* keys, unsigned n, Pass* passes, uint4* statuses,
                             unsigned status_vectors) {
  __shared__ unsigned counts[kPasses][kDigits];
  const unsigned first = blockIdx.x * kPasses * kDigits + threadIdx.x;
  const unsigned stride = gridDim.x * kPasses * kDigits;
  counts[threadIdx.x / kDigits][threadIdx.x % kDigits] = 0;
  for (unsigned i = first; i < status_vectors; i += stride) statuses[i] = {};
  __syncthreads();  // all counts are 0
  const auto count = [&](unsigned key) {
    for (unsigned pass = 0; pass < kPasses; ++pass)
      atomicAdd(&counts[pass][digit_of(key, pass)], 1);
  };
  for (unsigned i = first; i < n / 4; i += stride) {
    const uint4 four = reinterpret_cast<const uint4*>(keys)[i];
    for (const unsigned key : {four.x, four.y, four.z, four.w}) count(key);
  }
  if (first < n % 4) count(keys[n - 1 - first]);
  __syncthreads();  // all keys are counted
  atomicAdd(&passes[threadIdx.x / kDigits].totals[threadIdx.x % kDigits],
            counts[threadIdx.x / kDigits][threadIdx.x % kDigits]);
}

// The lanes whose digit is this lane's. Each vote rules out those that differ in one bit.
__device__ unsigned lanes_with(unsigned digit) {
  unsigned same = 0xffffffff;
#pragma unroll
  for (unsigned bit = 1; bit < kDigits; bit *= 2) {
    const unsigned with_bit = __ballot_sync(0xffffffff, digit & bit);
    same &= digit & bit ? with_bit : ~with_bit;
  }
  return same;
}

// Returns how many of the warp's earlier keys have that digit, and counts the 32 new keys.
__device__ unsigned rank_in_warp(unsigned* counts, unsigned digit) {
  const unsigned same = lanes_with(digit);
  const unsigned below = __popc(same & ((1U << threadIdx.x % 32) - 1));
  const unsigned earlier = counts[digit];
  __syncwarp();  // all lanes have read the count
  if (below == 0) counts[digit] = earlier + __popc(same);
  __syncwarp();  // the next 32 keys will see the new count
  return earlier + below;
}

// Returns the place of the tile's first key of one digit. `statuses` are those of that digit.
__device__ unsigned look_back(const volatile unsigned* statuses, int tile) {
  unsigned place = 0;
  for (int nearest = tile - 1;; nearest -= kLooks) {
    unsigned seen[kLooks];
    for (int i = 0; i < int(kLooks); ++i) seen[i] = statuses[max(nearest - i, 0) * kDigits];
#pragma unroll
    for (int i = 0; i < int(kLooks); ++i) {
      while (seen[i] == 0) seen[i] = statuses[max(nearest - i, 0) * kDigits];
      place += seen[i] % kOfTile;
      if (seen[i] >= kUpToTile) return place;
    }
  }
}

__global__ void __launch_bounds__(kThreads, kBlocksOnSm)
    move_keys(const unsigned* keys, unsigned* to, unsigned n, unsigned pass, Pass* state,
              unsigned* statuses) {
  __shared__ unsigned places[kWarps][kDigits];  // each warp's counts, and later its first places
  __shared__ unsigned shifts[kDigits];          // from a place in the sorted tile to one in `to`
  __shared__ unsigned sorted[kTile];
  __shared__ unsigned taken;
  const unsigned t = threadIdx.x;
  // Tiles are handed out as blocks start, so every earlier tile has a running block.
  if (t == 0) taken = atomicAdd(&state->next_tile, 1);
  for (unsigned i = t; i < kWarps * kDigits; i += kThreads) places[i / kDigits][i % kDigits] = 0;
  __syncthreads();  // the tile is known, and all counts are 0
  const unsigned tile = taken;
  const unsigned length = min(n - tile * kTile, kTile);
  const unsigned first = t / 32 * 32 * kItems + t % 32;
  keys += tile * kTile + first;
  unsigned own[kItems];
#pragma unroll
  for (unsigned item = 0; item < kItems; ++item)
    own[item] = first + 32 * item < length ? keys[32 * item] : 0xffffffff;

  // The first pass has no earlier order to keep, but the keys past the end must stay behind.
  unsigned ranks[kItems];
  if (pass == 0 && length == kTile) {
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item)
      ranks[item] = atomicAdd(&places[t / 32][digit_of(own[item], 0)], 1);
  } else {
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item)
      ranks[item] = rank_in_warp(places[t / 32], digit_of(own[item], pass));
  }
  __syncthreads();  // all warps have counted

  // Now each of the first threads looks after one digit.
  const bool has_digit = t < kDigits;
  unsigned in_tile = 0;
  for (unsigned warp = 0; has_digit && warp < kWarps; ++warp) in_tile += places[warp][t];
  unsigned before = tile == 0 ? block_scan(has_digit ? state->totals[t] : 0).before : 0;
  unsigned* const status = &statuses[tile * kDigits + t];
  if (has_digit) atomicExch(status, tile == 0 ? kUpToTile + before + in_tile : kOfTile + in_tile);
  const unsigned start = block_scan(in_tile).before;
  for (unsigned warp = 0, place = start; has_digit && warp < kWarps; ++warp) {
    const unsigned count = places[warp][t];
    places[warp][t] = place;
    place += count;
  }
  __syncthreads();  // all first places are known

#pragma unroll
  for (unsigned item = 0; item < kItems; ++item)
    sorted[places[t / 32][digit_of(own[item], pass)] + ranks[item]] = own[item];
  if (has_digit && tile > 0) {
    before = look_back(&statuses[t], tile);
    atomicExch(status, kUpToTile + before + in_tile);
  }
  if (has_digit) shifts[t] = before - start;
  __syncthreads();  // the tile is sorted, and its places in `to` are known
#pragma unroll
  for (unsigned item = 0; item < kItems; ++item) {
    const unsigned i = item * kThreads + t;
    if (i < length) to[shifts[digit_of(sorted[i], pass)] + i] = sorted[i];
  }
}

void sort(const unsigned* in, unsigned* out, unsigned n, unsigned* scratch) {
  if (n == 0) return;
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const unsigned tiles = (n + kTile - 1) / kTile;
  unsigned* const statuses = scratch + (n + 3) / 4 * 4;
  Pass* const passes = reinterpret_cast<Pass*>(statuses + kPasses * tiles * kDigits);
  cudaMemsetAsync(passes, 0, kPasses * sizeof(Pass));
  count_digits<<<min(tiles, 2 * sms), kPasses * kDigits>>>(
      in, n, passes, reinterpret_cast<uint4*>(statuses), kPasses * tiles * kDigits / 4);
  for (unsigned pass = 0; pass < kPasses; ++pass) {
    unsigned* const to = pass % 2 == 0 ? scratch : out;
    move_keys<<<tiles, kThreads>>>(in, to, n, pass, &passes[pass],
                                   statuses + pass * tiles * kDigits);
    in = to;
  }
}
