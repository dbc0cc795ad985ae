// y = A x, for a square matrix A whose row r has the entries from starts[r] to before starts[r +
// 1].
__global__ void multiply_rows(const int* starts, const int* columns, const float* values,
                              const float* x, float* y, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int entry = starts[row]; entry < starts[row + 1]; ++entry)
    sum += values[entry] * x[columns[entry]];
  y[row] = sum;
}

void spmv(const int* starts, const int* columns, const float* values, const float* x, float* y,
          int rows) {
  multiply_rows<<<(rows + 255) / 256, 256>>>(starts, columns, values, x, y, rows);
}
