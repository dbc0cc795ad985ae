// expect: slow
// cause: instructions
// Lab 07's wmma does not say which lane has which element. So the scores, the weights and the
// products all make a trip through shared memory, where two lanes take each row.
#include <mma.h>

#include <cmath>

using namespace nvcuda;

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

// Sets 16 x 64 results to the product of 16 x 64 halves and a tile.
template <class Layout>
__device__ void multiply(float (*results)[kTile + 4], const half* left, const Tile& right) {
  constexpr bool kIsTransposed = std::is_same_v<Layout, wmma::col_major>;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a[4];
  for (int step = 0; step < 4; ++step)
    wmma::load_matrix_sync(a[step], left + 16 * step, kDepth + 8);
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0);
    for (int step = 0; step < 4; ++step) {
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, Layout> b;
      wmma::load_matrix_sync(
          b, kIsTransposed ? &right[16 * j][16 * step] : &right[16 * step][16 * j], kDepth + 8);
      wmma::mma_sync(sums, a[step], b, sums);
    }
    wmma::store_matrix_sync(&results[0][16 * j], sums, kTile + 4, wmma::mem_row_major);
  }
  __syncwarp();  // other lanes read the results next
}

__global__ void flash_kernel(const half* q, const half* k, const half* v, half* out, int tokens) {
  __shared__ alignas(32) Tile queries;
  __shared__ alignas(32) Tile right;  // the keys, and then the values
  __shared__ alignas(32) Tile weights;
  __shared__ alignas(32) float results[kTile][kTile + 4];
  const int head = blockIdx.x * tokens * kDepth;
  const int top = (gridDim.y - 1 - blockIdx.y) * kTile;  // the blocks with most to do start first
  const int warp_top = threadIdx.x / 32 * 16;
  const int row = threadIdx.x / 2;
  load_tile(queries, q + head, top, tokens);
  float sums[kDepth / 2] = {};  // of every other column
  float largest = -INFINITY;
  float total = 0;

  for (int first = 0; first <= top; first += kTile) {
    load_tile(right, k + head, first, tokens);
    __syncthreads();  // the keys are complete
    multiply<wmma::col_major>(&results[warp_top], queries[warp_top], right);
    const auto score = [&](int j) {
      return first + j <= top + row ? results[row][j] / 8 : -INFINITY;
    };
    const float before = largest;
    for (int j = 0; j < kTile / 2; ++j) largest = fmaxf(largest, score(2 * j + threadIdx.x % 2));
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, 1));
    const float correction = __expf(before - largest);
    total *= correction;
    for (int j = 0; j < kTile / 2; ++j) {
      const float weight = __expf(score(2 * j + threadIdx.x % 2) - largest);
      total += weight;
      weights[row][2 * j + threadIdx.x % 2] = weight;
    }
    __syncthreads();  // all warps have read the keys
    load_tile(right, v + head, first, tokens);
    __syncthreads();  // the values are complete
    multiply<wmma::row_major>(&results[warp_top], weights[warp_top], right);
    for (int j = 0; j < kDepth / 2; ++j)
      sums[j] = sums[j] * correction + results[row][2 * j + threadIdx.x % 2];
    __syncthreads();  // all warps have read the values
  }
  const float share = 1 / (total + __shfl_xor_sync(0xffffffff, total, 1));
  for (int j = 0; j < kDepth / 2; ++j) weights[row][2 * j + threadIdx.x % 2] = sums[j] * share;
  __syncthreads();  // `weights` now holds the block's rows of `out`, for coalesced stores
  for (int each = threadIdx.x / 8; each < kTile && top + each < tokens; each += kThreads / 8) {
    reinterpret_cast<uint4*>(&out[head + (top + each) * kDepth])[threadIdx.x % 8] =
        reinterpret_cast<const uint4*>(weights[each])[threadIdx.x % 8];
  }
}

void flash(const half* q, const half* k, const half* v, half* out, int heads, int tokens) {
  const dim3 grid(heads, (tokens + kTile - 1) / kTile);
  flash_kernel<<<grid, kThreads>>>(q, k, v, out, tokens);
}
