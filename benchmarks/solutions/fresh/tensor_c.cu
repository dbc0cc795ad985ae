// Padded shared tiles of 128 x 64, copied 16 bytes at a time; 2 x 4 fragments a warp.
#include <mma.h>

using namespace nvcuda;

using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int kBlock = 128;
constexpr int kDepth = 64;
constexpr int kPitch = kDepth + 8;

__device__ void stage(half* tile, const half* from, int first, int rows, int start, int k) {
#pragma unroll
  for (int pass = 0; pass < 4; ++pass) {
    const int r = pass * 32 + threadIdx.x / 8, s = threadIdx.x % 8 * 8;
    uint4 v = make_uint4(0, 0, 0, 0);
    if (first + r < rows && start + s < k)
      v = *reinterpret_cast<const uint4*>(from + (first + r) * k + start + s);
    *reinterpret_cast<uint4*>(tile + r * kPitch + s) = v;
  }
}

__global__ void __launch_bounds__(256)
    product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  __shared__ __align__(32) half tile_a[kBlock * kPitch];
  __shared__ __align__(32) half tile_b[kBlock * kPitch];
  const int top = blockIdx.y * kBlock, left = blockIdx.x * kBlock;
  const int warp = threadIdx.x / 32;
  const int down = warp % 4 * 32, across = warp / 4 * 64;
  FragmentC sums[2][4];
#pragma unroll
  for (int f = 0; f < 8; ++f) wmma::fill_fragment(sums[f / 4][f % 4], 0.0f);
  for (int start = 0; start < k; start += kDepth) {
    stage(tile_a, a, top, m, start, k);
    stage(tile_b, b, left, n, start, k);
    __syncthreads();
#pragma unroll
    for (int s = 0; s < kDepth; s += 16) {
      FragmentA upper, lower;
      wmma::load_matrix_sync(upper, tile_a + down * kPitch + s, kPitch);
      wmma::load_matrix_sync(lower, tile_a + (down + 16) * kPitch + s, kPitch);
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        FragmentB from_b;
        wmma::load_matrix_sync(from_b, tile_b + (across + 16 * j) * kPitch + s, kPitch);
        wmma::mma_sync(sums[0][j], upper, from_b, sums[0][j]);
        wmma::mma_sync(sums[1][j], lower, from_b, sums[1][j]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int f = 0; f < 8; ++f) {
    const int row = top + down + f / 4 * 16, column = left + across + f % 4 * 16;
    if (row < m && column < n)
      wmma::store_matrix_sync(c + row * n + column, sums[f / 4][f % 4], n, wmma::mem_row_major);
  }
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kBlock - 1) / kBlock, (m + kBlock - 1) / kBlock);
  product_kernel<<<grid, 256>>>(a, b, c, m, n, k);
}
