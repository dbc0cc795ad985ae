// A block reads a tile row by row, and writes it column by column. One word of padding after each
// row puts the words of a column in different banks.
constexpr int kTile = 32;
constexpr int kWarps = 8;

__global__ void transpose_kernel(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[kTile][kTile + 1];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int x = threadIdx.x;
  for (int step = 0; step < kTile; step += kWarps) {
    const int y = step + threadIdx.y;
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();  // each thread writes what other warps read

  for (int step = 0; step < kTile; step += kWarps) {
    const int y = step + threadIdx.y;
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + kTile - 1) / kTile, (rows + kTile - 1) / kTile);
  transpose_kernel<<<grid, dim3(kTile, kWarps)>>>(in, out, rows, columns);
}
