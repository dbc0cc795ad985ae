// expect: passed
// A thread makes 8 pixels, one below the other. Each pixel that it loads serves up to 7 of them.
constexpr int kRadius = 3;
constexpr int kSide = 2 * kRadius + 1;
constexpr int kThreads = 128;
constexpr int kRows = 8;

__constant__ float taps[kSide][kSide];

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * kThreads + threadIdx.x;
  const int top = blockIdx.y * kRows;
  if (x >= width) return;

  const int pitch = width + 2 * kRadius;
  float sums[kRows] = {};
#pragma unroll
  for (int line = 0; line < kRows + kSide - 1; ++line) {
    const float* pixels = in + min(top + line, height + 2 * kRadius - 1) * pitch + x;
#pragma unroll
    for (int column = 0; column < kSide; ++column) {
      const float pixel = pixels[column];
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        if (line >= row && line - row < kSide) sums[row] += taps[line - row][column] * pixel;
      }
    }
  }
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    if (top + row < height) out[(top + row) * width + x] = sums[row];
  }
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  if (cudaMemcpyToSymbolAsync(taps, weights, sizeof taps) != cudaSuccess) return;
  const dim3 grid((width + kThreads - 1) / kThreads, (height + kRows - 1) / kRows);
  blur_kernel<<<grid, kThreads>>>(in, out, width, height);
}
