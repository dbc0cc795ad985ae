// Shared tiles of 32 x 32, with 32 x 16 threads that make two cells each.
constexpr int kTile = 32;

__global__ void product_kernel(const float* __restrict__ a, const float* __restrict__ b,
                               float* __restrict__ c, int m, int n, int k) {
  __shared__ float tile_a[kTile][kTile];
  __shared__ float tile_b[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.y * kTile;
  const int column = blockIdx.x * kTile + x;
  float upper = 0, lower = 0;
  for (int start = 0; start < k; start += kTile) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int r = y + 16 * half;
      tile_a[r][x] = top + r < m && start + x < k ? a[(top + r) * k + start + x] : 0.0f;
      tile_b[r][x] = start + r < k && column < n ? b[(start + r) * n + column] : 0.0f;
    }
    __syncthreads();
#pragma unroll
    for (int s = 0; s < kTile; ++s) {
      upper += tile_a[y][s] * tile_b[s][x];
      lower += tile_a[y + 16][s] * tile_b[s][x];
    }
    __syncthreads();
  }
  if (column >= n) return;
  if (top + y < m) c[(top + y) * n + column] = upper;
  if (top + y + 16 < m) c[(top + y + 16) * n + column] = lower;
}

void tiled(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  product_kernel<<<grid, dim3(kTile, 16)>>>(a, b, c, m, n, k);
}
