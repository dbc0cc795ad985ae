constexpr int kRadius = 3;
constexpr int kSide = 2 * kRadius + 1;

struct Weights {
  float w[kSide][kSide];
};

// Systolic: a lane loads one column, and partial sums move across the warp. 26 outputs a warp.
__global__ void blur_kernel(const float* __restrict__ in, float* __restrict__ out, int width,
                            int height, const Weights k) {
  const int x = blockIdx.x * 26 + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y >= height) return;
  float v[kSide];
#pragma unroll
  for (int r = 0; r < kSide; ++r) v[r] = x < width + 6 ? in[(y + r) * (width + 6) + x] : 0.f;
  float total = 0.f;
#pragma unroll
  for (int c = kSide - 1; c >= 0; --c) {
#pragma unroll
    for (int r = 0; r < kSide; ++r) total = fmaf(k.w[r][c], v[r], total);
    if (c > 0) total = __shfl_down_sync(~0u, total, 1);
  }
  if (threadIdx.x < 26 && x < width) out[y * width + x] = total;
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  Weights k;
  for (int i = 0; i < kSide * kSide; ++i) k.w[i / kSide][i % kSide] = weights[i];
  blur_kernel<<<dim3((width + 25) / 26, (height + 7) / 8), dim3(32, 8)>>>(in, out, width, height,
                                                                          k);
}
