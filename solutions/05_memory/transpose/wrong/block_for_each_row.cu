// expect: wrong
// on-card: cuda-error
// on-simulator: bad-launch
// only-at: large sizes
// A grid has at most 65,535 blocks in y, and a tall matrix has more rows.
__global__ void transpose_kernel(const float* in, float* out, int rows, int columns) {
  const int column = blockIdx.x * 32 + threadIdx.x;
  const int row = blockIdx.y;
  if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + 31) / 32, rows);
  transpose_kernel<<<grid, 32>>>(in, out, rows, columns);
}
