// Padded shared tiles of 16 x 16, with threadIdx.x running down a column.
constexpr int kSide = 16;

__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[kSide][kSide + 1];
  __shared__ float right[kSide][kSide + 1];
  const int i = threadIdx.x, j = threadIdx.y;
  const int row = blockIdx.x * kSide + i;
  const int column = blockIdx.y * kSide + j;
  float sum = 0;
  for (int t = 0; t < (k + kSide - 1) / kSide; ++t) {
    left[i][j] = row < m && t * kSide + j < k ? a[row * k + t * kSide + j] : 0.0f;
    right[i][j] = column < n && t * kSide + i < k ? b[(t * kSide + i) * n + column] : 0.0f;
    __syncthreads();
    for (int s = 0; s < kSide; ++s) sum += left[i][s] * right[s][j];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void tiled(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((m + kSide - 1) / kSide, (n + kSide - 1) / kSide);
  product_kernel<<<grid, dim3(kSide, kSide)>>>(a, b, c, m, n, k);
}
