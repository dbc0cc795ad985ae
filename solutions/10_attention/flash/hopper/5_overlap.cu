// expect: passed
// A warpgroup starts this round's scores and the last round's sums together, and waits only for the
// scores. So its own softmax runs beside its own product.
#include <cmath>

#include "supplied/fragments.cuh"
#include "supplied/hopper.cuh"

constexpr int kDepth = 64;
constexpr int kGroups = 1;  // warpgroups, each with 64 queries
constexpr int kRows = 64 * kGroups;
constexpr int kKeys = 64;  // in a tile
constexpr int kStages = 3;
constexpr int kLag = 2;  // a stage is filled again this many rounds after its use
constexpr int kBlocksOnSm = 4;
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
    const int ahead = first + threadIdx.x % 4 * 2 - token;  // of its first key, past its query
    const auto unless_ahead = [&](float score, int key) {
      return ahead + key > 0 ? -INFINITY : score;
    };
#pragma unroll
    for (int j = 0; j < kKeys / 8; ++j) {
      scores[j] = {unless_ahead(scores[j].x, 8 * j), unless_ahead(scores[j].y, 8 * j + 1),
                   unless_ahead(scores[j].z, 8 * j - 8), unless_ahead(scores[j].w, 8 * j - 7)};
    }
  }

  // Turns scores into weights, and returns the two corrections for the sums so far.
  __device__ float2 weigh(Sums (&scores)[kKeys / 8]) {
    const float2 before = largest;
#pragma unroll
    for (int j = 0; j < kKeys / 8; ++j) {
      largest = {fmaxf(largest.x, fmaxf(scores[j].x, scores[j].y)),
                 fmaxf(largest.y, fmaxf(scores[j].z, scores[j].w))};
    }
    largest = {largest_of_row(largest.x), largest_of_row(largest.y)};
    const float2 corrections{power_of_two((before.x - largest.x) * kScale),
                             power_of_two((before.y - largest.y) * kScale)};
    totals = {totals.x * corrections.x, totals.y * corrections.y};
    const float2 shift{largest.x * kScale, largest.y * kScale};
#pragma unroll
    for (int j = 0; j < kKeys / 8; ++j) {
      Sums& some = scores[j];
      some = {power_of_two(some.x * kScale - shift.x), power_of_two(some.y * kScale - shift.x),
              power_of_two(some.z * kScale - shift.y), power_of_two(some.w * kScale - shift.y)};
      totals = {totals.x + (some.x + some.y), totals.y + (some.z + some.w)};
    }
    return corrections;
  }

  __device__ static void scale(Sums (&sums)[kDepth / 8], float2 by) {
#pragma unroll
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

struct Stage {
  half keys[kKeys][kDepth];
  half values[kKeys][kDepth];
};

struct alignas(1024) Shared {
  half queries[kRows][kDepth];
  Stage stages[kStages];
  Barrier filled[kStages];
  Barrier emptied[kStages];
};

__device__ void start_scores(Sums (&scores)[kKeys / 8], uint64_t queries, const Stage& stage) {
  const uint64_t keys = describe(stage.keys[0]);
  begin_products(scores);
#pragma unroll
  for (int step = 0; step < kDepth; step += 16)
    start_product(scores, queries + step / 8, keys + step / 8, step > 0);  // in units of 16 bytes
  commit_products();
}

__device__ void round_weights(Left (&weights)[kKeys / 16], const Sums (&scores)[kKeys / 8]) {
#pragma unroll
  for (int step = 0; step < kKeys / 16; ++step)
    weights[step] = to_left(scores[2 * step], scores[2 * step + 1]);
}

__device__ void start_sums(Sums (&sums)[kDepth / 8], const Left (&weights)[kKeys / 16],
                           const Stage& stage) {
  const uint64_t values = describe(stage.values[0]);
  begin_products(sums);
#pragma unroll
  for (int step = 0; step < kKeys / 16; ++step)
    start_product(sums, weights[step], values + step * 16 * kDepth / 8);
  commit_products();
}

__global__ void __launch_bounds__(128 * kGroups, kBlocksOnSm)
    flash_kernel(const __grid_constant__ CUtensorMap q, const __grid_constant__ CUtensorMap k,
                 const __grid_constant__ CUtensorMap v, half* out, int tokens) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int head = blockIdx.x;
  const int top = (gridDim.y - 1 - blockIdx.y) * kRows;  // the blocks with most to do start first
  const int group =
      __shfl_sync(~0U, threadIdx.x / 128, 0);  // tells the compiler that it is uniform
  const int group_top = top + 64 * group;
  const int rounds = (min(group_top + 64, tokens) + kKeys - 1) / kKeys;

  // The last warpgroup needs the most tiles, so its first thread starts the copies.
  const bool copies = threadIdx.x == 128 * (kGroups - 1);
  const auto start_copies = [&](unsigned round) {
    const unsigned stage = round % kStages;
    if (round >= kStages) shared.emptied[stage].wait((round / kStages - 1) % 2);
    shared.filled[stage].arrive_and_expect(sizeof(Stage) +
                                           (round == 0 ? sizeof shared.queries : 0));
    load_box(shared.stages[stage].keys, k, {0, int(round) * kKeys, head}, shared.filled[stage]);
    load_box(shared.stages[stage].values, v, {0, int(round) * kKeys, head}, shared.filled[stage]);
  };
  if (copies) {
    for (Barrier& filled : shared.filled) filled.initialize(1);
    for (Barrier& emptied : shared.emptied) emptied.initialize(kGroups);
    load_box(shared.queries, q, {0, top, head}, shared.filled[0]);
    for (int round = 0; round < min(kStages, rounds); ++round) start_copies(round);
  }
  __syncthreads();  // the barrier objects exist

  const uint64_t queries = describe(shared.queries[64 * group]);
  const auto await_stage = [&](unsigned round) -> const Stage& {
    if (copies && round >= kLag && int(round) + kStages - kLag < rounds)
      start_copies(round + kStages - kLag);
    shared.filled[round % kStages].wait(round / kStages % 2);
    return shared.stages[round % kStages];
  };
  const auto release_stage = [&](unsigned round) {
    if (threadIdx.x % 128 == 0) shared.emptied[round % kStages].arrive();
  };
  Sums sums[kDepth / 8] = {};
  Rows rows{top + int(threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4)};
  Sums scores[kKeys / 8];
  Left weights[kKeys / 16];
  start_scores(scores, queries, await_stage(0));
  await_products<0>(scores);
  rows.mask(scores, 0);
  rows.weigh(scores);
  round_weights(weights, scores);
  for (unsigned round = 1; int(round) < rounds; ++round) {
    start_scores(scores, queries, await_stage(round));
    start_sums(sums, weights, shared.stages[(round - 1) % kStages]);
    await_products<1>(scores);
    if (int(round + 1) * kKeys > group_top) rows.mask(scores, round * kKeys);
    const float2 corrections = rows.weigh(scores);
    pin(scores);  // or the compiler may put the softmax after the wait
    await_products<0>(sums);
    release_stage(round - 1);
    Rows::scale(sums, corrections);
    round_weights(weights, scores);
  }
  start_sums(sums, weights, shared.stages[unsigned(rounds - 1) % kStages]);
  await_products<0>(sums);
  rows.store(sums, out + head * tokens * kDepth, tokens);
}

void flash(const half* q, const half* k, const half* v, half* out, int heads, int tokens) {
  cudaFuncSetAttribute(flash_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  const dim3 grid(heads, (tokens + kRows - 1) / kRows);
  flash_kernel<<<grid, 128 * kGroups, sizeof(Shared)>>>(
      map_of(q, tokens, kDepth, kRows, heads), map_of(k, tokens, kDepth, kKeys, heads),
      map_of(v, tokens, kDepth, kKeys, heads), out, tokens);
}
