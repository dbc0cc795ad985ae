// expect: slow
// cause: reloads
// Coalesced, and L1 serves most of it. But each multiplication still needs two loads through L1.
constexpr int kSide = 16;

__global__ void cell_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * kSide + threadIdx.y;
  const int column = blockIdx.x * kSide + threadIdx.x;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

void tiled(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  cell_kernel<<<grid, dim3(kSide, kSide)>>>(a, b, c, m, n, k);
}
