// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// When a larger score comes, the total is corrected for it, but the sums are not.
#include <cmath>

constexpr int kFours = 64 / 4;  // in a row
constexpr int kThreads = 128;
constexpr int kTile = 64;  // keys or values in shared memory
constexpr int kGroup = 8;  // keys whose scores are in registers at once

using Row = float4[kFours];

// Past the last token it repeats that one, so that no junk enters a sum.
__device__ void load_tile(Row* tile, const float4* matrix, int first, int tokens) {
#pragma unroll
  for (int pass = 0; pass < kTile; pass += kThreads / kFours) {
    const int row = pass + threadIdx.x / kFours;
    tile[row][threadIdx.x % kFours] =
        matrix[min(first + row, tokens - 1) * kFours + threadIdx.x % kFours];
  }
}

__device__ float score_of(const Row& query, const Row& key) {
  float sum = 0;
  for (int d = 0; d < kFours; ++d) {
    const float4 four = key[d];
    sum =
        sum + query[d].x * four.x + query[d].y * four.y + query[d].z * four.z + query[d].w * four.w;
  }
  return sum / 8;
}

__device__ void add_weighted(Row& sums, float weight, const Row& value) {
  for (int d = 0; d < kFours; ++d) {
    const float4 four = value[d];
    sums[d] = {sums[d].x + weight * four.x, sums[d].y + weight * four.y,
               sums[d].z + weight * four.z, sums[d].w + weight * four.w};
  }
}

__device__ void scale(Row& sums, float factor) {
  for (float4& four : sums)
    four = {four.x * factor, four.y * factor, four.z * factor, four.w * factor};
}

__global__ void attention_kernel(const float4* q, const float4* k, const float4* v, float4* out,
                                 int tokens) {
  __shared__ Row keys[kTile];
  __shared__ Row values[kTile];
  const int head = blockIdx.y * tokens * kFours;
  const int token =
      blockIdx.x * kThreads + threadIdx.x;  // a thread past the end stays for the barriers
  Row query;
  for (int d = 0; d < kFours; ++d) query[d] = q[head + min(token, tokens - 1) * kFours + d];
  Row sums = {};
  float largest = -INFINITY;  // of the scores so far
  float total = 0;            // of their weights, which are exp(score - largest)

  for (int first = 0; first < tokens; first += kTile) {
    load_tile(keys, k + head, first, tokens);
    load_tile(values, v + head, first, tokens);
    __syncthreads();  // the tiles are complete
    for (int group = 0; group < kTile && first + group < tokens; group += kGroup) {
      float scores[kGroup];
      const float before = largest;
#pragma unroll
      for (int j = 0; j < kGroup; ++j) {
        scores[j] = score_of(query, keys[group + j]) + (first + group + j < tokens ? 0 : -INFINITY);
        largest = fmaxf(largest, scores[j]);
      }
      const float correction = __expf(before - largest);  // for all that has been added so far
      total *= correction;
#pragma unroll
      for (int j = 0; j < kGroup; ++j) {
        const float weight = __expf(scores[j] - largest);
        total += weight;
        add_weighted(sums, weight, values[group + j]);
      }
    }
    __syncthreads();  // all threads have read the tiles
  }
  scale(sums, 1 / total);
  if (token >= tokens) return;
  for (int d = 0; d < kFours; ++d) out[head + token * kFours + d] = sums[d];
}

void attention(const float* q, const float* k, const float* v, float* out, int heads, int tokens) {
  const dim3 grid((tokens + kThreads - 1) / kThreads, heads);
  attention_kernel<<<grid, kThreads>>>(
      reinterpret_cast<const float4*>(q), reinterpret_cast<const float4*>(k),
      reinterpret_cast<const float4*>(v), reinterpret_cast<float4*>(out), tokens);
}
