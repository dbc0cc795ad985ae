// Weights passed by value; each thread makes a column of four pixels, and loads each value once.
constexpr int kSide = 7;
constexpr int kRows = 4;

struct Weights {
  float w[kSide * kSide];
};

__global__ void blur_kernel(const float* __restrict__ in, float* __restrict__ out, int width,
                            int height, Weights weights) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * kRows;
  if (x >= width || top >= height) return;
  float sums[kRows] = {};
#pragma unroll
  for (int r = 0; r < kRows + kSide - 1; ++r) {
    const float* line = in + min(top + r, height + 5) * (width + 6) + x;
#pragma unroll
    for (int c = 0; c < kSide; ++c) {
      const float value = line[c];
#pragma unroll
      for (int p = 0; p < kRows; ++p) {
        if (r - p >= 0 && r - p < kSide) sums[p] += weights.w[(r - p) * kSide + c] * value;
      }
    }
  }
#pragma unroll
  for (int p = 0; p < kRows; ++p) {
    if (top + p < height) out[(top + p) * width + x] = sums[p];
  }
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  Weights copy;
  for (int i = 0; i < kSide * kSide; ++i) copy.w[i] = weights[i];
  const dim3 grid((width + 63) / 64, (height + 4 * kRows - 1) / (4 * kRows));
  blur_kernel<<<grid, dim3(64, 4)>>>(in, out, width, height, copy);
}
