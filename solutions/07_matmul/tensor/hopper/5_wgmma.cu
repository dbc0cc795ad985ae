// expect: passed
// Four warps together, a warpgroup, tell the tensor cores to multiply tiles straight from shared
// memory. No fragment of a or b goes through a register.
#include "supplied/hopper.cuh"

constexpr int kRows = 128;  // of a block's part of c; each of its two warpgroups has 64
constexpr int kColumns = 128;
constexpr int kDepth = 64;
constexpr int kWarps = 8;

struct Tiles {
  half of_a[kRows][kDepth];
  half of_b[kColumns][kDepth];
};
using Sums = float4[kColumns / 8];

// The swizzle: piece p of 16 bytes in row r is kept at place p ^ r % 8.
template <int kTileRows>
__device__ void copy_tile(half (&tile)[kTileRows][kDepth], const half* matrix, int rows, int k,
                          int top, int first) {
  const int piece = threadIdx.x % 8;
#pragma unroll
  for (int i = 0; i < kTileRows; i += 4 * kWarps) {
    const int row = i + threadIdx.x / 8;
    const bool is_inside = top + row < rows && first + 8 * piece < k;
    reinterpret_cast<uint4*>(tile[row])[piece ^ row % 8] =
        is_inside ? reinterpret_cast<const uint4*>(&matrix[(top + row) * k + first])[piece]
                  : uint4{};
  }
}

// Starts the products of one pair of tiles. The very first overwrites the sums.
__device__ void start_products(Sums& sums, const Tiles& tiles, int warp, int first) {
  const uint64_t of_a = describe(tiles.of_a[warp / 4 * 64]);
  const uint64_t of_b = describe(tiles.of_b[0]);
  begin_products(sums);
#pragma unroll
  for (int step = 0; step < kDepth; step += 16)
    start_product(sums, of_a + step / 8, of_b + step / 8,
                  first + step > 0);  // in units of 16 bytes
  commit_products();
}

// A warp's 16 rows.
__device__ void store_sums(const Sums& sums, float* c, int m, int n, int top, int left) {
  const int row = top + threadIdx.x % 32 / 4;
#pragma unroll
  for (int j = 0; j < kColumns / 8; ++j) {
    const int column = left + 8 * j + threadIdx.x % 4 * 2;
    if (row >= m || column >= n) continue;
    *reinterpret_cast<float2*>(&c[row * n + column]) = {sums[j].x, sums[j].y};
    *reinterpret_cast<float2*>(&c[(row + 8) * n + column]) = {sums[j].z, sums[j].w};
  }
}

__global__ void __launch_bounds__(32 * kWarps, 2)
    product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  __shared__ alignas(1024) Tiles tiles;
  const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);  // tells the compiler that it is uniform
  Sums sums;
  for (int first = 0; first < k; first += kDepth) {
    copy_tile(tiles.of_a, a, m, k, blockIdx.y * kRows, first);
    copy_tile(tiles.of_b, b, n, k, blockIdx.x * kColumns, first);
    fence_async_proxy();  // so that the tensor cores see those stores
    __syncthreads();      // the tiles are complete
    start_products(sums, tiles, warp, first);
    await_products<0>(sums);
    __syncthreads();  // both warpgroups have read the tiles
  }
  store_sums(sums, c, m, n, blockIdx.y * kRows + 16 * warp, blockIdx.x * kColumns);
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kColumns - 1) / kColumns, (m + kRows - 1) / kRows);
  product_kernel<<<grid, 32 * kWarps>>>(a, b, c, m, n, k);
}
