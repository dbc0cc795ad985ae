// Each thread takes a stretch of its own, so the loads of a warp are far apart.
constexpr int kStretch = 32;

__global__ void convolve_kernel(const float* in, const float* mask, float* out, int n, int width) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * kStretch;
  for (int i = first; i < first + kStretch && i < n; ++i) {
    float sum = 0;
    for (int j = 0; j < width; ++j) {
      const int at = i + j - width / 2;
      if (at >= 0 && at < n) sum += in[at] * mask[j];
    }
    out[i] = sum;
  }
}

void convolve(const float* in, const float* mask, float* out, int n, int width) {
  convolve_kernel<<<n / (256 * kStretch) + 1, 256>>>(in, mask, out, n, width);
}
