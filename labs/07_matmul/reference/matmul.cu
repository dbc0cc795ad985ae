// Each thread keeps 8 x 8 cells in registers, so 16 loads from shared memory feed 64 products.
constexpr int kCells = 8;  // a thread has this many rows and columns of c, kSide apart
constexpr int kSide = 16;  // of a block, in threads
constexpr int kTile = kSide * kCells;
constexpr int kDepth = 16;  // of a tile, along k

__global__ void __launch_bounds__(kSide* kSide, 2)
    product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float of_a[kTile][kDepth];
  __shared__ float of_b[kDepth][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int top = blockIdx.y * kTile + y;
  const int left = blockIdx.x * kTile + x;
  float sums[kCells][kCells] = {};
  for (int first = 0; first < k; first += kDepth) {
    for (int i = 0; i < kTile; i += kSide) {
      of_a[i + y][x] = top + i < m && first + x < k ? a[(top + i) * k + first + x] : 0;
      of_b[y][i + x] = first + y < k && left + i < n ? b[(first + y) * n + left + i] : 0;
    }
    __syncthreads();  // the tiles are complete

#pragma unroll
    for (int step = 0; step < kDepth; ++step) {
      float from_a[kCells];
      float from_b[kCells];
      for (int i = 0; i < kCells; ++i) {
        from_a[i] = of_a[i * kSide + y][step];
        from_b[i] = of_b[step][i * kSide + x];
      }
      for (int i = 0; i < kCells; ++i) {
        for (int j = 0; j < kCells; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();  // all have used them, so they may be overwritten
  }

#pragma unroll
  for (int i = 0; i < kCells; ++i) {
    for (int j = 0; j < kCells; ++j) {
      const int row = top + i * kSide;
      const int column = left + j * kSide;
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  product_kernel<<<grid, dim3(kSide, kSide)>>>(a, b, c, m, n, k);
}
