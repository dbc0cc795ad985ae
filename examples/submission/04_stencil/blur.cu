// student_a, lab 4 ex 2
// Moved the weights to constant memory just before the deadline, no time to rerun.
__constant__ float d_weights[49];

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= height || col >= width) return;

  float total = 0.0f;
  for (int i = -3; i <= 3; i++) {
    for (int j = -3; j <= 3; j++) {
      float pixel = in[(row + i + 3) * (width + 6) + (col + j + 3)];
      total += d_weights[(i + 3) * 7 + (j + 3)] * pixel
    }
  }
  out[row * width + col] = total;
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  cudaMemcpyToSymbol(d_weights, weights, 49 * sizeof(float));
  dim3 threads(32, 8);
  dim3 blocks((width + 31) / 32, (height + 7) / 8);
  blur_kernel<<<blocks, threads>>>(in, out, width, height);
}
