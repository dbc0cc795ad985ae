// A thread for each element of the output: coalesced stores, and strided loads.
__global__ void transpose_kernel(const float* in, float* out, int rows, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns) {
    int c = i / rows;
    int r = i - c * rows;
    out[i] = in[r * columns + c];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  transpose_kernel<<<(rows * columns + 255) / 256, 256>>>(in, out, rows, columns);
}
