// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// only-at: large sizes
// The start of a row of a is kept in 16 bits.
constexpr int kTile = 32;

__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float of_a[kTile][kTile];
  __shared__ float of_b[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int first = 0; first < k; first += kTile) {
    of_a[y][x] = row < m && first + x < k ? a[static_cast<unsigned short>(row * k) + first + x] : 0;
    of_b[y][x] = first + y < k && column < n ? b[(first + y) * n + column] : 0;
    __syncthreads();  // the tiles are complete
    for (int i = 0; i < kTile; ++i) sum += of_a[y][i] * of_b[i][x];
    __syncthreads();  // all have used them, so they may be overwritten
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void tiled(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  product_kernel<<<grid, dim3(kTile, kTile)>>>(a, b, c, m, n, k);
}
