// Weights in constant memory, and a shared tile of 32 x 16 pixels with its halo.
constexpr int kW = 32;
constexpr int kH = 16;

__constant__ float filter[7][7];

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  __shared__ float tile[kH + 6][kW + 6];
  const int x0 = blockIdx.x * kW, y0 = blockIdx.y * kH;
  for (int j = threadIdx.y * kW + threadIdx.x; j < (kH + 6) * (kW + 6); j += kW * kH) {
    const int r = j / (kW + 6), c = j % (kW + 6);
    const bool inside = y0 + r < height + 6 && x0 + c < width + 6;
    tile[r][c] = inside ? in[(y0 + r) * (width + 6) + x0 + c] : 0.0f;
  }
  __syncthreads();
  const int x = x0 + threadIdx.x, y = y0 + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int r = 0; r < 7; ++r)
    for (int c = 0; c < 7; ++c) sum += filter[r][c] * tile[threadIdx.y + r][threadIdx.x + c];
  out[y * width + x] = sum;
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  cudaMemcpyToSymbol(filter, weights, sizeof filter);
  const dim3 grid((width + kW - 1) / kW, (height + kH - 1) / kH);
  blur_kernel<<<grid, dim3(kW, kH)>>>(in, out, width, height);
}
