// expect: slow
// cause: uncoalesced
// A warp reads 32 neighbours, and writes each to another row: 32 sectors for 128 bytes.
__global__ void direct_kernel(const float* in, float* out, int rows, int columns) {
  const int column = blockIdx.x * 32 + threadIdx.x;
  const int row = blockIdx.y * 8 + threadIdx.y;
  if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + 31) / 32, (rows + 7) / 8);
  direct_kernel<<<grid, dim3(32, 8)>>>(in, out, rows, columns);
}
