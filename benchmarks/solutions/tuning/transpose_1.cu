__global__ void transpose_kernel(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[32][32];
  int c = blockIdx.x * 32 + threadIdx.x, r = blockIdx.y * 32 + threadIdx.y;
  if (r < rows && c < columns) tile[threadIdx.y][threadIdx.x] = in[r * columns + c];
  __syncthreads();
  c = blockIdx.x * 32 + threadIdx.y;
  r = blockIdx.y * 32 + threadIdx.x;
  if (r < rows && c < columns) out[c * rows + r] = tile[threadIdx.x][threadIdx.y];
}
void transpose(const float* in, float* out, int rows, int columns) {
  transpose_kernel<<<dim3((columns + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(in, out, rows,
                                                                                  columns);
}
