// expect: slow
// cause: imbalance
// Each lane walks along a row of its own, so the loads are not coalesced. And the whole launch
// waits for the one thread that has the longest row.
constexpr int kThreads = 256;

__global__ void product_kernel(const int* row_starts, const int* columns, const float* values,
                               const float* x, float* y, int rows) {
  const int row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int element = row_starts[row]; element < row_starts[row + 1]; ++element)
    sum += values[element] * x[columns[element]];
  y[row] = sum;
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
          int rows, int /*width*/, int /*nonzeros*/) {
  product_kernel<<<(rows + kThreads - 1) / kThreads, kThreads>>>(row_starts, columns, values, x, y,
                                                                 rows);
}
