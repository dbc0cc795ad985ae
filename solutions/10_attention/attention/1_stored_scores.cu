// expect: slow
// cause: extra-passes
// The formula, step by step: all scores, then their softmax, then the weighted sums. The loops are
// those of the reference, but tokens x tokens scores go through memory several times.
#include <cmath>

constexpr int kFours = 64 / 4;  // in a row
constexpr int kThreads = 128;
constexpr int kTile = 64;  // keys or values in shared memory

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

// The scores have a row for each key, so that neighbouring threads use neighbouring addresses.
__device__ size_t place_of(int key, int tokens) {
  return (size_t{blockIdx.y} * tokens + key) * tokens + blockIdx.x * kThreads + threadIdx.x;
}

__global__ void score_kernel(const float4* q, const float4* k, float* scores, int tokens) {
  __shared__ Row keys[kTile];
  const int head = blockIdx.y * tokens * kFours;
  const int token =
      blockIdx.x * kThreads + threadIdx.x;  // a thread past the end stays for the barriers
  Row query;
  for (int d = 0; d < kFours; ++d) query[d] = q[head + min(token, tokens - 1) * kFours + d];
  for (int first = 0; first < tokens; first += kTile) {
    load_tile(keys, k + head, first, tokens);
    __syncthreads();  // the tile is complete
    const int count = token < tokens ? min(kTile, tokens - first) : 0;
#pragma unroll 4
    for (int j = 0; j < count; ++j) scores[place_of(first + j, tokens)] = score_of(query, keys[j]);
    __syncthreads();  // all threads have read the tile
  }
}

__global__ void softmax_kernel(const float* scores, float* weights, int tokens) {
  if (blockIdx.x * kThreads + threadIdx.x >= tokens) return;
  float largest = -INFINITY;
  for (int j = 0; j < tokens; ++j) largest = fmaxf(largest, scores[place_of(j, tokens)]);
  float total = 0;
  for (int j = 0; j < tokens; ++j) total += __expf(scores[place_of(j, tokens)] - largest);
  const float share = 1 / total;
#pragma unroll 16
  for (int j = 0; j < tokens; ++j)
    weights[place_of(j, tokens)] = __expf(__ldg(&scores[place_of(j, tokens)]) - largest) * share;
}

__global__ void sum_kernel(const float* weights, const float4* v, float4* out, int tokens) {
  __shared__ Row values[kTile];
  const int head = blockIdx.y * tokens * kFours;
  const int token =
      blockIdx.x * kThreads + threadIdx.x;  // a thread past the end stays for the barriers
  Row sums = {};
  for (int first = 0; first < tokens; first += kTile) {
    load_tile(values, v + head, first, tokens);
    __syncthreads();  // the tile is complete
    const int count = token < tokens ? min(kTile, tokens - first) : 0;
#pragma unroll 8
    for (int j = 0; j < count; ++j)
      add_weighted(sums, weights[place_of(first + j, tokens)], values[j]);
    __syncthreads();  // all threads have read the tile
  }
  if (token >= tokens) return;
  for (int d = 0; d < kFours; ++d) out[head + token * kFours + d] = sums[d];
}

void attention(const float* q, const float* k, const float* v, float* out, int heads, int tokens) {
  // The memory is kept for later calls, so that only the passes over it are timed.
  static float* scores = nullptr;
  static size_t room = 0;
  const size_t count = size_t(heads) * tokens * tokens;
  if (count > room) {
    cudaFree(scores);
    cudaMalloc(&scores, 2 * count * sizeof(float));
    room = count;
  }
  const dim3 grid((tokens + kThreads - 1) / kThreads, heads);
  score_kernel<<<grid, kThreads>>>(reinterpret_cast<const float4*>(q),
                                   reinterpret_cast<const float4*>(k), scores, tokens);
  softmax_kernel<<<grid, kThreads>>>(scores, scores + count, tokens);
  sum_kernel<<<grid, kThreads>>>(scores + count, reinterpret_cast<const float4*>(v),
                                 reinterpret_cast<float4*>(out), tokens);
}
