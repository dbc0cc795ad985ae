constexpr int kRadius = 3;
constexpr int kSide = 2 * kRadius + 1;
constexpr int kW = 32, kH = 16;

__device__ float table[kSide * kSide];

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  __shared__ float tile[kH + 6][kW + 7];
  __shared__ float taps[kSide * kSide];
  const int x0 = blockIdx.x * kW, y0 = blockIdx.y * kH;
  const int t = threadIdx.y * 16 + threadIdx.x;
  if (t < kSide * kSide) taps[t] = table[t];
  for (int j = t; j < (kH + 6) * (kW + 6); j += 256) {
    const int r = j / (kW + 6), c = j % (kW + 6);
    tile[r][c] =
        x0 + c < width + 6 && y0 + r < height + 6 ? in[(y0 + r) * (width + 6) + x0 + c] : 0.f;
  }
  __syncthreads();
  for (int c = threadIdx.x; c < kW; c += 16) {
    float total = 0.f;
    for (int row = 0; row < kSide; ++row) {
      for (int column = 0; column < kSide; ++column) {
        total += taps[row * kSide + column] * tile[threadIdx.y + row][c + column];
      }
    }
    const int x = x0 + c, y = y0 + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = total;
  }
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  cudaMemcpyToSymbol(table, weights, sizeof table);
  const dim3 grid((width + kW - 1) / kW, (height + kH - 1) / kH);
  blur_kernel<<<grid, dim3(16, 16)>>>(in, out, width, height);
}
