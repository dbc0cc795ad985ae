// 4 x 4 neighbouring cells for each thread, fed straight from global memory.
__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  int row = (blockIdx.y * 16 + threadIdx.y) * 4;
  int col = (blockIdx.x * 16 + threadIdx.x) * 4;
  float acc[4][4] = {};
  for (int s = 0; s < k; s++) {
    float av[4], bv[4];
    for (int i = 0; i < 4; i++) av[i] = row + i < m ? a[(row + i) * k + s] : 0.0f;
    for (int j = 0; j < 4; j++) bv[j] = col + j < n ? b[s * n + col + j] : 0.0f;
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) acc[i][j] += av[i] * bv[j];
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      if (row + i < m && col + j < n) c[(row + i) * n + col + j] = acc[i][j];
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  product_kernel<<<dim3((n + 63) / 64, (m + 63) / 64), dim3(16, 16)>>>(a, b, c, m, n, k);
}
