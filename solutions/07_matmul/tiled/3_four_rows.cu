// expect: passed
// Shared memory is the limit now. A thread with four cells of one column loads b once for all four.
constexpr int kTile = 32;
constexpr int kRows = 4;  // of each thread

__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float of_a[kTile][kTile];
  __shared__ float of_b[kTile][kTile];
  const int x = threadIdx.x;
  const int top = blockIdx.y * kTile;
  const int column = blockIdx.x * kTile + x;
  float sums[kRows] = {};
  for (int first = 0; first < k; first += kTile) {
    for (int r = 0; r < kRows; ++r) {
      const int y = threadIdx.y * kRows + r;
      of_a[y][x] = top + y < m && first + x < k ? a[(top + y) * k + first + x] : 0;
      of_b[y][x] = first + y < k && column < n ? b[(first + y) * n + column] : 0;
    }
    __syncthreads();
    for (int i = 0; i < kTile; ++i) {
      for (int r = 0; r < kRows; ++r) sums[r] += of_a[threadIdx.y * kRows + r][i] * of_b[i][x];
    }
    __syncthreads();
  }
  for (int r = 0; r < kRows; ++r) {
    const int row = top + threadIdx.y * kRows + r;
    if (row < m && column < n) c[row * n + column] = sums[r];
  }
}

void tiled(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  product_kernel<<<grid, dim3(kTile, kTile / kRows)>>>(a, b, c, m, n, k);
}
