// expect: wrong
// on-simulator: race
// A fast warp loads the next tiles while a slow one still reads these.
#include <cmath>

#include "supplied/fragments.cuh"

constexpr int kDepth = 64;
constexpr int kThreads = 128;
constexpr int kTile = 64;  // queries of a block, and keys or values in shared memory

using Tile = half[kTile][kDepth + 8];  // padded against bank conflicts

// Past the last token it repeats that one, so that no junk enters a sum.
__device__ void load_tile(Tile& tile, const half* matrix, int first, int tokens) {
  const int piece = threadIdx.x % 8;  // of 8 halves
#pragma unroll
  for (int pass = 0; pass < kTile; pass += kThreads / 8) {
    const int row = pass + threadIdx.x / 8;
    reinterpret_cast<uint4*>(tile[row])[piece] =
        reinterpret_cast<const uint4*>(&matrix[min(first + row, tokens - 1) * kDepth])[piece];
  }
}

// The online softmax of one of a lane's two rows, which has its elements in kFirst and kSecond.
template <float Sums::*kFirst, float Sums::*kSecond>
struct Row {
  int token;
  float largest = -INFINITY;
  float total = 0;  // of this lane's weights

  // Turns the scores of the keys from `first` on into weights, and corrects the sums so far.
  __device__ void weigh(Sums (&scores)[kTile / 8], Sums (&sums)[kDepth / 8], int first) {
    const float before = largest;
#pragma unroll
    for (int j = 0; j < kTile / 8; ++j) {
      const int key = first + 8 * j + threadIdx.x % 4 * 2;
      scores[j].*kFirst = key <= token ? scores[j].*kFirst / 8 : -INFINITY;
      scores[j].*kSecond = key + 1 <= token ? scores[j].*kSecond / 8 : -INFINITY;
      largest = fmaxf(largest, fmaxf(scores[j].*kFirst, scores[j].*kSecond));
    }
    largest = largest_of_row(largest);
    const float correction = __expf(before - largest);
    total *= correction;
    for (Sums& some : sums) {
      some.*kFirst *= correction;
      some.*kSecond *= correction;
    }
    for (Sums& some : scores) {
      total += some.*kFirst = __expf(some.*kFirst - largest);
      total += some.*kSecond = __expf(some.*kSecond - largest);
    }
  }

  __device__ void store(const Sums (&sums)[kDepth / 8], half* out, int tokens) const {
    const float share = 1 / sum_of_row(total);
    if (token >= tokens) return;
    unsigned* const pairs = reinterpret_cast<unsigned*>(&out[token * kDepth]);
    for (int j = 0; j < kDepth / 8; ++j)
      pairs[4 * j + threadIdx.x % 4] = pack(sums[j].*kFirst * share, sums[j].*kSecond * share);
  }
};

__global__ void flash_kernel(const half* q, const half* k, const half* v, half* out, int tokens) {
  __shared__ alignas(16) Tile keys;
  __shared__ alignas(16) Tile values;
  const int head = blockIdx.x * tokens * kDepth;
  const int top = (gridDim.y - 1 - blockIdx.y) * kTile;  // the blocks with most to do start first
  const int warp_top = threadIdx.x / 32 * 16;
  load_tile(keys, q + head, top, tokens);  // the queries borrow the array
  __syncthreads();                         // the queries are complete
  Left queries[kDepth / 16];
  for (int step = 0; step < kDepth / 16; ++step)
    queries[step] = load_left(keys, warp_top, 16 * step);
  Sums sums[kDepth / 8] = {};
  Row<&Sums::x, &Sums::y> upper{top + warp_top + int(threadIdx.x % 32 / 4)};
  Row<&Sums::z, &Sums::w> lower{upper.token + 8};

  for (int first = 0; first <= top; first += kTile) {
    load_tile(keys, k + head, first, tokens);
    load_tile(values, v + head, first, tokens);
    __syncthreads();  // the tiles are complete
    Sums scores[kTile / 8] = {};
#pragma unroll
    for (int step = 0; step < kDepth / 16; ++step) {
      for (int j = 0; j < kTile / 16; ++j)
        multiply_add(scores[2 * j], scores[2 * j + 1], queries[step],
                     load_right_transposed(keys, 16 * j, 16 * step));
    }
    upper.weigh(scores, sums, first);
    lower.weigh(scores, sums, first);
#pragma unroll
    for (int step = 0; step < kTile / 16; ++step) {
      const Left weights = to_left(scores[2 * step], scores[2 * step + 1]);
      for (int j = 0; j < kDepth / 16; ++j)
        multiply_add(sums[2 * j], sums[2 * j + 1], weights, load_right(values, 16 * step, 16 * j));
    }
  }
  upper.store(sums, out + head, tokens);
  lower.store(sums, out + head, tokens);
}

void flash(const half* q, const half* k, const half* v, half* out, int heads, int tokens) {
  const dim3 grid(heads, (tokens + kTile - 1) / kTile);
  flash_kernel<<<grid, kThreads>>>(q, k, v, out, tokens);
}
