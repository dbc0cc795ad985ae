// Shared tiles of 64 x 8 and 8 x 64, with a column of 8 cells for each of 512 threads.
#define BM 64
#define BN 64
#define BK 8
#define TM 8

__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float As[BM * BK];
  __shared__ float Bs[BK * BN];
  const int t = threadIdx.x;
  const int tx = t % BN, ty = t / BN;
  const int a_row = blockIdx.y * BM + t / BK;
  const int col = blockIdx.x * BN + tx;
  float results[TM] = {};
  for (int k0 = 0; k0 < k; k0 += BK) {
    As[t] = a_row < m && k0 + t % BK < k ? a[a_row * k + k0 + t % BK] : 0.0f;
    Bs[t] = k0 + ty < k && col < n ? b[(k0 + ty) * n + col] : 0.0f;
    __syncthreads();
    for (int s = 0; s < BK; ++s) {
      float bv = Bs[s * BN + tx];
      for (int i = 0; i < TM; ++i) results[i] += As[(ty * TM + i) * BK + s] * bv;
    }
    __syncthreads();
  }
  for (int i = 0; i < TM; ++i) {
    int row = blockIdx.y * BM + ty * TM + i;
    if (row < m && col < n) c[row * n + col] = results[i];
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  dim3 grid((n + BN - 1) / BN, (m + BM - 1) / BM);
  product_kernel<<<grid, BM * BN / TM>>>(a, b, c, m, n, k);
}
