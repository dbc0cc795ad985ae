// expect: passed
// Each warp has 32 queries, so each fragment from shared memory feeds two products. The next tiles
// are copied meanwhile, only tiles on the diagonal are masked, and a weight costs one FMA and one
// ex2.
#include <cuda_pipeline_primitives.h>

#include <cmath>

#include "supplied/fragments.cuh"

constexpr int kDepth = 64;
constexpr int kThreads = 128;
constexpr int kBlocksOnSm = 2;
constexpr int kRows = kThreads;          // queries of a block
constexpr int kKeys = 64;                // in a tile
constexpr float kScale = 1.442695F / 8;  // so that a score is an exponent of 2

__device__ float power_of_two(float exponent) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  return power;
}

// The online softmax of a lane's two rows: `token`, and the one eight further down.
struct Rows {
  int token;
  float2 largest{-INFINITY, -INFINITY};
  float2 totals{};  // of this lane's weights

  __device__ void mask(Sums (&scores)[kKeys / 8], int first) const {
    const int ahead =
        first + threadIdx.x % 4 * 2 - token;  // how far its first key is past its query
#pragma unroll
    for (int j = 0; j < kKeys / 8; ++j) {
      if (ahead + 8 * j > 0) scores[j].x = -INFINITY;
      if (ahead + 8 * j + 1 > 0) scores[j].y = -INFINITY;
      if (ahead + 8 * j > 8) scores[j].z = -INFINITY;
      if (ahead + 8 * j + 1 > 8) scores[j].w = -INFINITY;
    }
  }

  // Turns scores into weights, and returns the two corrections for the sums so far.
  __device__ float2 weigh(Sums (&scores)[kKeys / 8]) {
    const float2 before = largest;
    for (const Sums& some : scores)
      largest = {fmaxf(largest.x, fmaxf(some.x, some.y)), fmaxf(largest.y, fmaxf(some.z, some.w))};
    largest = {largest_of_row(largest.x), largest_of_row(largest.y)};
    const float2 corrections{power_of_two((before.x - largest.x) * kScale),
                             power_of_two((before.y - largest.y) * kScale)};
    totals = {totals.x * corrections.x, totals.y * corrections.y};
    const float2 shift{largest.x * kScale, largest.y * kScale};
#pragma unroll
    for (Sums& some : scores) {
      some = {power_of_two(some.x * kScale - shift.x), power_of_two(some.y * kScale - shift.x),
              power_of_two(some.z * kScale - shift.y), power_of_two(some.w * kScale - shift.y)};
      totals = {totals.x + (some.x + some.y), totals.y + (some.z + some.w)};
    }
    return corrections;
  }

  __device__ static void scale(Sums (&sums)[kDepth / 8], float2 by) {
    for (Sums& some : sums) some = {some.x * by.x, some.y * by.x, some.z * by.y, some.w * by.y};
  }

  __device__ void store(Sums (&sums)[kDepth / 8], half* out, int tokens) const {
    scale(sums, {__fdividef(1, sum_of_row(totals.x)), __fdividef(1, sum_of_row(totals.y))});
    unsigned* const pairs = reinterpret_cast<unsigned*>(&out[token * kDepth]) + threadIdx.x % 4;
    for (int j = 0; j < kDepth / 8; ++j) {
      if (token < tokens) pairs[4 * j] = pack(sums[j].x, sums[j].y);
      if (token + 8 < tokens) pairs[4 * kDepth + 4 * j] = pack(sums[j].z, sums[j].w);
    }
  }
};

using Tile = half[kKeys][kDepth + 8];  // padded against bank conflicts

struct alignas(16) Stage {
  Tile keys;
  Tile values;
};

// Past the last token it repeats that one, so that no junk enters a sum.
__device__ void start_copy(Tile& tile, const half* matrix, int first, int tokens) {
  const int column = threadIdx.x % 8 * 8;
#pragma unroll
  for (int pass = 0; pass < kKeys; pass += kThreads / 8) {
    const int row = pass + threadIdx.x / 8;
    __pipeline_memcpy_async(&tile[row][column],
                            &matrix[min(first + row, tokens - 1) * kDepth + column], sizeof(uint4));
  }
}

__global__ void __launch_bounds__(kThreads, kBlocksOnSm)
    flash_kernel(const half* q, const half* k, const half* v, half* out, int tokens) {
  __shared__ Stage stages[2];
  const int head = blockIdx.x * tokens * kDepth;
  const int top = (gridDim.y - 1 - blockIdx.y) * kRows;  // the blocks with most to do start first
  const int warp_top = threadIdx.x / 32 * 32;
  const auto start_stage = [&](Stage& stage, int first) {
    start_copy(stage.keys, k + head, first, tokens);
    start_copy(stage.values, v + head, first, tokens);
    __pipeline_commit();
  };
  start_copy(stages[1].keys, q + head, top, tokens);  // the queries borrow the second stage
  start_copy(stages[1].values, q + head, top + kKeys, tokens);
  start_stage(stages[0], 0);
  __pipeline_wait_prior(0);
  __syncthreads();  // the queries are complete
  Left queries[2][kDepth / 16];
  for (int i = 0; i < 2; ++i) {
    for (int step = 0; step < kDepth / 16; ++step)
      queries[i][step] = load_left(warp_top < kKeys ? stages[1].keys : stages[1].values,
                                   warp_top % kKeys + 16 * i, 16 * step);
  }
  Sums sums[2][kDepth / 8] = {};
  const int token = top + warp_top + threadIdx.x % 32 / 4;
  Rows rows[2] = {{token}, {token + 16}};

  const int end = min(top + kRows, tokens);
  for (int first = 0; first < end; first += kKeys) {
    const Stage& stage = stages[first / kKeys % 2];
    __pipeline_wait_prior(0);
    __syncthreads();  // this stage is complete, and all warps have read the other
    if (first + kKeys < end) start_stage(stages[1 - first / kKeys % 2], first + kKeys);
    if (first >= top + warp_top + 32) continue;
    Sums scores[2][kKeys / 8] = {};
#pragma unroll
    for (int step = 0; step < kDepth / 16; ++step) {
      for (int j = 0; j < kKeys / 16; ++j) {
        const Right keys = load_right_transposed(stage.keys, 16 * j, 16 * step);
        for (int i = 0; i < 2; ++i)
          multiply_add(scores[i][2 * j], scores[i][2 * j + 1], queries[i][step], keys);
      }
    }
    if (first + kKeys > top + warp_top) {
      for (int i = 0; i < 2; ++i) rows[i].mask(scores[i], first);
    }
#pragma unroll
    for (int i = 0; i < 2; ++i) Rows::scale(sums[i], rows[i].weigh(scores[i]));
#pragma unroll
    for (int step = 0; step < kKeys / 16; ++step) {
      for (int j = 0; j < kDepth / 16; ++j) {
        const Right values = load_right(stage.values, 16 * step, 16 * j);
        for (int i = 0; i < 2; ++i)
          multiply_add(sums[i][2 * j], sums[i][2 * j + 1],
                       to_left(scores[i][2 * step], scores[i][2 * step + 1]), values);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 2; ++i) rows[i].store(sums[i], out + head, tokens);
}

void flash(const half* q, const half* k, const half* v, half* out, int heads, int tokens) {
  const dim3 grid(heads, (tokens + kRows - 1) / kRows);
  flash_kernel<<<grid, kThreads>>>(q, k, v, out, tokens);
}
