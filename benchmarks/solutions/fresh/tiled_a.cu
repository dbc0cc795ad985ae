// Stages only a in shared memory, and reads b from global memory.
const int T = 16;

__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float As[T][T];
  int row = blockIdx.y * T + threadIdx.y;
  int col = blockIdx.x * T + threadIdx.x;
  float acc = 0;
  for (int k0 = 0; k0 < k; k0 += T) {
    if (row < m && k0 + threadIdx.x < k)
      As[threadIdx.y][threadIdx.x] = a[row * k + k0 + threadIdx.x];
    __syncthreads();
    if (row < m && col < n) {
      for (int j = 0; j < T && k0 + j < k; j++) acc += As[threadIdx.y][j] * b[(k0 + j) * n + col];
    }
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = acc;
}

void tiled(const float* a, const float* b, float* c, int m, int n, int k) {
  product_kernel<<<dim3((n + T - 1) / T, (m + T - 1) / T), dim3(T, T)>>>(a, b, c, m, n, k);
}
