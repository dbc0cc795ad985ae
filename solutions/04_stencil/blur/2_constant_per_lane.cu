// expect: slow
// cause: constant-replays
// The trap. Each lane starts at another weight, a trick that spreads shared-memory reads over the
// banks. Constant memory serves one address at a time, so each read is repeated for every lane.
constexpr int kRadius = 3;
constexpr int kSide = 2 * kRadius + 1;

__constant__ float taps[kSide * kSide];

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float sum = 0;
  for (unsigned step = 0; step < kSide * kSide; ++step) {
    const int tap = (step + threadIdx.x) % (kSide * kSide);
    const int nx = x + tap % kSide - kRadius;
    const int ny = y + tap / kSide - kRadius;
    if (nx >= 0 && nx < width && ny >= 0 && ny < height) sum += taps[tap] * in[ny * width + nx];
  }
  out[y * width + x] = sum;
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  if (cudaMemcpyToSymbolAsync(taps, weights, sizeof taps) != cudaSuccess) return;
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  blur_kernel<<<grid, block>>>(in, out, width, height);
}
