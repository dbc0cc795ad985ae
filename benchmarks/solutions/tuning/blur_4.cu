constexpr int kRadius = 3;
constexpr int kSide = 2 * kRadius + 1;
constexpr int kRun = 2;

__constant__ float table[kSide * kSide];

// A block for each row, and a short run of it for each thread at a time.
__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  const int y = blockIdx.x;
  for (int begin = threadIdx.x * kRun; begin < width; begin += blockDim.x * kRun) {
    const int end = min(begin + kRun, width);
    for (int x = begin; x < end; ++x) {
      float total = 0;
      for (int row = 0; row < kSide; ++row) {
        const float* line = in + (y + row) * (width + 6) + x;
        for (int column = 0; column < kSide; ++column)
          total += table[row * kSide + column] * line[column];
      }
      out[y * width + x] = total;
    }
  }
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  cudaMemcpyToSymbol(table, weights, sizeof table);
  blur_kernel<<<height, 128>>>(in, out, width, height);
}
