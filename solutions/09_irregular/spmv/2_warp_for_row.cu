// expect: slow
// cause: imbalance
// A warp reads its row with coalesced loads. But short rows leave most lanes idle, and the launch
// still waits for the longest row.
constexpr int kWarps = 8;

__global__ void product_kernel(const int* row_starts, const int* columns, const float* values,
                               const float* x, float* y, int rows) {
  const int row = blockIdx.x * kWarps + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int element = row_starts[row] + lane; element < row_starts[row + 1]; element += 32)
    sum += values[element] * x[columns[element]];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (lane == 0) y[row] = sum;
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
          int rows, int /*width*/, int /*nonzeros*/) {
  product_kernel<<<(rows + kWarps - 1) / kWarps, 32 * kWarps>>>(row_starts, columns, values, x, y,
                                                                rows);
}
