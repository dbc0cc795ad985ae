// matmul: spill
// 509 us on the H100. Without the launch bounds, 72 us.
constexpr int BM = 128, BN = 128, BK = 16, TM = 8, TN = 8;
__global__ void __launch_bounds__(256, 4)
    product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {  // <-
  __shared__ float As[BM][BK];
  __shared__ float Bs[BK][BN];
  const int tid = threadIdx.x, tx = tid % (BN / TN), ty = tid / (BN / TN);
  const int row0 = blockIdx.y * BM, col0 = blockIdx.x * BN;
  float acc[TM][TN] = {};  // <-
  for (int k0 = 0; k0 < k; k0 += BK) {
    for (int u = 0; u < 8; ++u) {
      int i = tid + u * 256;
      int r = i / BK, q = i % BK;
      As[r][q] = row0 + r < m && k0 + q < k ? a[(row0 + r) * k + k0 + q] : 0;
    }
    for (int u = 0; u < 8; ++u) {
      int i = tid + u * 256;
      int r = i / BN, q = i % BN;
      Bs[r][q] = k0 + r < k && col0 + q < n ? b[(k0 + r) * n + col0 + q] : 0;
    }
    __syncthreads();
    for (int s = 0; s < BK; ++s)
      for (int i = 0; i < TM; ++i)
        for (int j = 0; j < TN; ++j) acc[i][j] += As[ty * TM + i][s] * Bs[s][tx + j * 16];  // <-
    __syncthreads();
  }
  for (int i = 0; i < TM; ++i)
    for (int j = 0; j < TN; ++j) {
      int r = row0 + ty * TM + i, q = col0 + tx + j * 16;
      if (r < m && q < n) c[r * n + q] = acc[i][j];
    }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  product_kernel<<<dim3((n + BN - 1) / BN, (m + BM - 1) / BM), BM * BN / TM / TN>>>(a, b, c, m, n,
                                                                                    k);
}
