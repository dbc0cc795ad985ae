// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// only-at: large sizes
// A float division finds the row, and past 2^24 pixels a row's last one rounds into the next.
constexpr int kRadius = 3;
constexpr int kSide = 2 * kRadius + 1;
constexpr int kThreads = 256;

__constant__ float taps[kSide][kSide];

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= width * height) return;
  const int y = floorf(float(i) / width);
  const int x = i % width;

  const int pitch = width + 2 * kRadius;
  const float* corner = in + y * pitch + x;
  float sum = 0;
#pragma unroll
  for (int row = 0; row < kSide; ++row) {
#pragma unroll
    for (int column = 0; column < kSide; ++column) {
      sum += taps[row][column] * corner[row * pitch + column];
    }
  }
  out[i] = sum;
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  if (cudaMemcpyToSymbolAsync(taps, weights, sizeof taps) != cudaSuccess) return;
  blur_kernel<<<(width * height + kThreads - 1) / kThreads, kThreads>>>(in, out, width, height);
}
