// A shared tile of 16 x 16 without padding, and one element a thread.
#define TILE 16

__global__ void transpose_kernel(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[TILE][TILE];
  int c = blockIdx.x * TILE + threadIdx.x;
  int r = blockIdx.y * TILE + threadIdx.y;
  if (r < rows && c < columns) tile[threadIdx.y][threadIdx.x] = in[r * columns + c];
  __syncthreads();
  r = blockIdx.y * TILE + threadIdx.x;
  c = blockIdx.x * TILE + threadIdx.y;
  if (r < rows && c < columns) out[c * rows + r] = tile[threadIdx.x][threadIdx.y];
}

void transpose(const float* in, float* out, int rows, int columns) {
  dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_kernel<<<grid, dim3(TILE, TILE)>>>(in, out, rows, columns);
}
