// A padded shared tile of 64 x 64, moved by 64 x 8 threads.
constexpr int kTile = 64;
constexpr int kStep = 8;

__global__ void transpose_kernel(const float* __restrict__ in, float* __restrict__ out, int rows,
                                 int columns) {
  __shared__ float tile[kTile][kTile + 1];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  const int tx = threadIdx.x;
#pragma unroll
  for (int j = 0; j < kTile; j += kStep) {
    const int y = j + threadIdx.y;
    if (top + y < rows && left + tx < columns) tile[y][tx] = in[(top + y) * columns + left + tx];
  }
  __syncthreads();
#pragma unroll
  for (int j = 0; j < kTile; j += kStep) {
    const int y = j + threadIdx.y;
    if (left + y < columns && top + tx < rows) out[(left + y) * rows + top + tx] = tile[tx][y];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + kTile - 1) / kTile, (rows + kTile - 1) / kTile);
  transpose_kernel<<<grid, dim3(kTile, kStep)>>>(in, out, rows, columns);
}
