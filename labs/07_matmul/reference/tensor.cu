// Tiles in shared memory feed eight warps, and each warp keeps 4 x 2 fragments of c in registers.
#include <mma.h>

using namespace nvcuda;

using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int kThreads = 256;
constexpr int kTile = 128;
constexpr int kDepth = 32;          // of a tile, along k
constexpr int kPitch = kDepth + 8;  // 16 bytes of padding spread a fragment's rows over the banks
constexpr int kDown = 4;            // a warp's fragments of c
constexpr int kAcross = 2;

// Eight halves at a time. k is a multiple of 16, so they are all inside the matrix or all outside.
__device__ void load_tile(half (*tile)[kPitch], const half* matrix, int rows, int k, int top,
                          int first) {
  for (int i = 0; i < kTile * kDepth / 8; i += kThreads) {
    const int row = (i + threadIdx.x) * 8 / kDepth;
    const int step = (i + threadIdx.x) * 8 % kDepth;
    uint4 eight{};
    if (top + row < rows && first + step < k)
      eight = *reinterpret_cast<const uint4*>(&matrix[(top + row) * k + first + step]);
    *reinterpret_cast<uint4*>(&tile[row][step]) = eight;
  }
}

__global__ void __launch_bounds__(kThreads, 2)
    product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  __shared__ __align__(32) half of_a[kTile][kPitch];
  __shared__ __align__(32) half of_b[kTile][kPitch];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int warp_top = threadIdx.x / 32 / 4 * 16 * kDown;
  const int warp_left = threadIdx.x / 32 % 4 * 16 * kAcross;
  FragmentC sums[kDown][kAcross];
  for (auto& row : sums) {
    for (FragmentC& fragment : row) wmma::fill_fragment(fragment, 0);
  }

  for (int first = 0; first < k; first += kDepth) {
    load_tile(of_a, a, m, k, top, first);
    load_tile(of_b, b, n, k, left, first);
    __syncthreads();  // the tiles are complete
    for (int step = 0; step < kDepth; step += 16) {
      FragmentB from_b[kAcross];
      for (int j = 0; j < kAcross; ++j)
        wmma::load_matrix_sync(from_b[j], &of_b[warp_left + 16 * j][step], kPitch);
      for (int i = 0; i < kDown; ++i) {
        FragmentA from_a;
        wmma::load_matrix_sync(from_a, &of_a[warp_top + 16 * i][step], kPitch);
        for (int j = 0; j < kAcross; ++j) wmma::mma_sync(sums[i][j], from_a, from_b[j], sums[i][j]);
      }
    }
    __syncthreads();  // all have used them, so they may be overwritten
  }

  for (int i = 0; i < kDown; ++i) {
    for (int j = 0; j < kAcross; ++j) {
      const int row = top + warp_top + 16 * i;
      const int column = left + warp_left + 16 * j;
      if (row < m && column < n)
        wmma::store_matrix_sync(&c[row * n + column], sums[i][j], n, wmma::mem_row_major);
    }
  }
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  product_kernel<<<grid, kThreads>>>(a, b, c, m, n, k);
}
