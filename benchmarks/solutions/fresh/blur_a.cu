// A pixel for each thread, with the weights in a global array and blocks of 16 x 16.
__device__ float d_weights[49];

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  int x = blockIdx.x * 16 + threadIdx.x;
  int y = blockIdx.y * 16 + threadIdx.y;
  if (x < width && y < height) {
    float acc = 0.0f;
    for (int r = 0; r < 7; r++) {
      for (int c = 0; c < 7; c++) acc += d_weights[r * 7 + c] * in[(y + r) * (width + 6) + x + c];
    }
    out[y * width + x] = acc;
  }
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  if (width == 0 || height == 0) return;
  cudaMemcpyToSymbol(d_weights, weights, 49 * sizeof(float));
  blur_kernel<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(in, out, width,
                                                                             height);
}
