// 8 x 8 cells for each thread, from tiles 8 deep, with the tile of a transposed and padded.
constexpr int kBlock = 128;
constexpr int kDepth = 8;
constexpr int kCells = 8;

__global__ void __launch_bounds__(256)
    product_kernel(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                   int m, int n, int k) {
  __shared__ float tile_a[kDepth][kBlock + 4];
  __shared__ float tile_b[kDepth][kBlock];
  const int t = threadIdx.x, tx = t % 16, ty = t / 16;
  const int top = blockIdx.y * kBlock, left = blockIdx.x * kBlock;
  float sums[kCells][kCells] = {};
  for (int start = 0; start < k; start += kDepth) {
#pragma unroll
    for (int pass = 0; pass < 4; ++pass) {
      const int e = pass * 256 + t;
      const int r = e / kDepth, sa = e % kDepth;
      tile_a[sa][r] = top + r < m && start + sa < k ? a[(top + r) * k + start + sa] : 0.0f;
      const int sb = e / kBlock, q = e % kBlock;
      tile_b[sb][q] = start + sb < k && left + q < n ? b[(start + sb) * n + left + q] : 0.0f;
    }
    __syncthreads();
#pragma unroll
    for (int s = 0; s < kDepth; ++s) {
      float from_a[kCells], from_b[kCells];
#pragma unroll
      for (int i = 0; i < kCells; ++i) {
        from_a[i] = tile_a[s][ty * kCells + i];
        from_b[i] = tile_b[s][tx + 16 * i];
      }
#pragma unroll
      for (int i = 0; i < kCells; ++i) {
#pragma unroll
        for (int j = 0; j < kCells; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < kCells; ++i) {
#pragma unroll
    for (int j = 0; j < kCells; ++j) {
      const int row = top + ty * kCells + i, column = left + tx + 16 * j;
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kBlock - 1) / kBlock, (m + kBlock - 1) / kBlock);
  product_kernel<<<grid, 256>>>(a, b, c, m, n, k);
}
