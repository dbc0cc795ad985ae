// expect: slow
// cause: uncoalesced
// threadIdx.x picks the row, so a warp's loads of a are a whole row apart.
constexpr int kSide = 16;

__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * kSide + threadIdx.x;
  const int column = blockIdx.x * kSide + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

void tiled(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  product_kernel<<<grid, dim3(kSide, kSide)>>>(a, b, c, m, n, k);
}
