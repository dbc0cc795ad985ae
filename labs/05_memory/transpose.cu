// Lab 05, exercise 1: transpose a matrix.
//
// transpose() must set out[c * rows + r] to in[r * columns + c], for every row r and column c.
//   - rows and columns are each from 1 to 100,000, and their product is at most 2^28.
//   - in and out are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
//
// The code below is correct, and its loads are coalesced. Its stores are not.
// TODO: pass the elements through a tile in shared memory, so that both are.
__global__ void transpose_kernel(const float* in, float* out, int rows, int columns) {
  const int column = blockIdx.x * 32 + threadIdx.x;
  const int row = blockIdx.y * 8 + threadIdx.y;
  if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + 31) / 32, (rows + 7) / 8);
  transpose_kernel<<<grid, dim3(32, 8)>>>(in, out, rows, columns);
}
