// expect: passed
// Both products are made as in lab 07: each thread has 8 x 8 results, so each value from shared
// memory feeds eight multiplications. The next tile is copied meanwhile. It needs 103 KiB of shared
// memory, which a T4 does not have.
#include <cuda_pipeline_primitives.h>

#include <cmath>

constexpr int kFours = 64 / 4;  // in a row
constexpr int kThreads = 128;
constexpr int kLanes = 8;  // that share some queries
constexpr int kOwn = 8;    // queries of each thread
constexpr int kRows = kThreads / kLanes * kOwn;
constexpr int kTile = 8 * kLanes;        // keys or values
constexpr float kScale = 1.442695F / 8;  // so that a score is an exponent of 2

// Rows that different lanes read at once are padded against bank conflicts.
struct Shared {
  float4 queries[kRows][kFours + 1];
  float4 keys[kTile][kFours + 1];
  float4 values[kTile][kFours];
  float4 weights[kRows][kTile / 4 + 2];
};

// Past the last token it repeats that one, so that no junk enters a sum.
template <int kTileRows, int kWidth>
__device__ void start_copy(float4 (&tile)[kTileRows][kWidth], const float4* matrix, int first,
                           int tokens) {
#pragma unroll
  for (int pass = 0; pass < kTileRows; pass += kThreads / kFours) {
    const int row = pass + threadIdx.x / kFours;
    __pipeline_memcpy_async(&tile[row][threadIdx.x % kFours],
                            &matrix[min(first + row, tokens - 1) * kFours + threadIdx.x % kFours],
                            sizeof(float4));
  }
  __pipeline_commit();
}

__device__ float power_of_two(float exponent) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
  return power;
}

__device__ float part_of(const float4& four, int i) {
  return i == 0 ? four.x : i == 1 ? four.y : i == 2 ? four.z : four.w;
}

// A thread's queries lie this far apart, and its keys kLanes apart.
__device__ int row_of(int i) { return i * (kThreads / kLanes) + threadIdx.x / kLanes; }

__device__ void make_scores(float (&scores)[kOwn][8], const Shared& shared) {
#pragma unroll 4
  for (int d = 0; d < kFours; ++d) {
    float4 queries[kOwn];
    for (int i = 0; i < kOwn; ++i) queries[i] = shared.queries[row_of(i)][d];
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const float4 key = shared.keys[j * kLanes + threadIdx.x % kLanes][d];
      for (int part = 0; part < 4; ++part) {
        for (int i = 0; i < kOwn; ++i)
          scores[i][j] += part_of(queries[i], part) * part_of(key, part);
      }
    }
  }
}

__device__ void add_values(float (&sums)[kOwn][8], const Shared& shared) {
#pragma unroll 4
  for (int four = 0; four < kTile / 4; ++four) {
    float4 weights[kOwn];
    for (int i = 0; i < kOwn; ++i) weights[i] = shared.weights[row_of(i)][four];
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const float4 value = shared.values[4 * four + j / 2][j % 2 * kLanes + threadIdx.x % kLanes];
      for (int part = 0; part < 4; ++part) {
        for (int i = 0; i < kOwn; ++i)
          sums[i][j % 2 * 4 + part] += part_of(weights[i], j / 2) * part_of(value, part);
      }
    }
  }
}

__global__ void __launch_bounds__(kThreads, 2)
    attention_kernel(const float4* q, const float4* k, const float4* v, float4* out, int tokens) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int head = blockIdx.y * tokens * kFours;
  const int lane = threadIdx.x % kLanes;
  start_copy(shared.queries, q + head, blockIdx.x * kRows, tokens);
  start_copy(shared.keys, k + head, 0, tokens);
  float sums[kOwn][8] = {};
  float totals[kOwn] = {};  // of this thread's own keys
  float largest[kOwn];
  for (float& one : largest) one = -INFINITY;

  for (int first = 0; first < tokens; first += kTile) {
    __pipeline_wait_prior(0);
    __syncthreads();  // the keys are complete, and all threads have read the last values
    start_copy(shared.values, v + head, first, tokens);
    float scores[kOwn][8];
    for (int j = 0; j < 8; ++j) {
      for (int i = 0; i < kOwn; ++i)
        scores[i][j] = first + j * kLanes + lane < tokens ? 0 : -INFINITY;
    }
    make_scores(scores, shared);
#pragma unroll
    for (int i = 0; i < kOwn; ++i) {
      float now = largest[i];
      for (const float score : scores[i]) now = fmaxf(now, score);
      for (int distance = 1; distance < kLanes; distance *= 2)
        now = fmaxf(now, __shfl_xor_sync(0xffffffff, now, distance));
      const float correction = power_of_two((largest[i] - now) * kScale);
      largest[i] = now;
      totals[i] *= correction;
      for (float& sum : sums[i]) sum *= correction;
      for (int j = 0; j < 8; ++j) {
        const float weight = power_of_two(scores[i][j] * kScale - now * kScale);
        totals[i] += weight;
        reinterpret_cast<float*>(shared.weights[row_of(i)])[j * kLanes + lane] = weight;
      }
    }
    __pipeline_wait_prior(0);
    __syncthreads();  // the values and weights are complete, and all threads have read the keys
    if (first + kTile < tokens) start_copy(shared.keys, k + head, first + kTile, tokens);
    add_values(sums, shared);
  }

#pragma unroll
  for (int i = 0; i < kOwn; ++i) {
    for (int distance = 1; distance < kLanes; distance *= 2)
      totals[i] += __shfl_xor_sync(0xffffffff, totals[i], distance);
    const float share = 1 / totals[i];
    const int token = blockIdx.x * kRows + row_of(i);
    for (int j = 0; j < 2; ++j) {
      const float* const four = &sums[i][4 * j];
      if (token < tokens)
        out[head + token * kFours + j * kLanes + lane] = {four[0] * share, four[1] * share,
                                                          four[2] * share, four[3] * share};
    }
  }
}

void attention(const float* q, const float* k, const float* v, float* out, int heads, int tokens) {
  cudaFuncSetAttribute(attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       sizeof(Shared));
  const dim3 grid((tokens + kRows - 1) / kRows, heads);
  attention_kernel<<<grid, kThreads, sizeof(Shared)>>>(
      reinterpret_cast<const float4*>(q), reinterpret_cast<const float4*>(k),
      reinterpret_cast<const float4*>(v), reinterpret_cast<float4*>(out), tokens);
}
