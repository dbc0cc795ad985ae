// out[i] is the sum of in[i + j - width / 2] * mask[j]. Elements beyond the ends count as 0.
__global__ void convolve_kernel(const float* in, const float* mask, float* out, int n, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = 0; j < width; ++j) {
    const int at = i + j - width / 2;
    if (at >= 0 && at < n) sum += in[at] * mask[j];
  }
  out[i] = sum;
}

void convolve(const float* in, const float* mask, float* out, int n, int width) {
  convolve_kernel<<<(n + 255) / 256, 256>>>(in, mask, out, n, width);
}
