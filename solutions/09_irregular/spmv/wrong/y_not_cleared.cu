// expect: wrong
// on-card: wrong-value
// on-simulator: uninitialized-read
// The atomics add to whatever y held, and nothing writes the empty rows.
constexpr int kThreads = 256;
constexpr int kItems = 8;  // for each thread
constexpr int kTile = kThreads * kItems;

// The last row that starts at or before the element. Empty rows that start there come earlier.
__device__ int row_of(int element, const int* row_starts, int rows) {
  int low = 0;
  for (int high = rows; high - low > 1;) {
    const int middle = (low + high) / 2;
    if (row_starts[middle] <= element) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void product_kernel(const int* row_starts, const int* columns, const float* values,
                               const float* x, float* y, int rows, int nonzeros) {
  // Neighbouring lanes load neighbouring elements, and each product goes to the thread that adds
  // it.
  __shared__ float products[kThreads][kItems + 1];  // padded against bank conflicts
  for (int item = 0; item < kItems; ++item) {
    const int i = item * kThreads + threadIdx.x;
    const int element = min(blockIdx.x * kTile + i, nonzeros - 1);
    products[i / kItems][i % kItems] = values[element] * x[columns[element]];
  }
  __syncthreads();  // other threads have stored this one's products

  const int first = blockIdx.x * kTile + threadIdx.x * kItems;
  if (first >= nonzeros) return;
  int row = row_of(first, row_starts, rows);
  float sum = 0;
  for (int item = 0; item < kItems && first + item < nonzeros; ++item) {
    while (row_starts[row + 1] <= first + item) {
      atomicAdd(&y[row], sum);  // other threads may have parts of the same row
      sum = 0;
      ++row;
    }
    sum += products[threadIdx.x][item];
  }
  atomicAdd(&y[row], sum);
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
          int rows, int /*width*/, int nonzeros) {
  if (nonzeros == 0) return void(cudaMemsetAsync(y, 0, rows * sizeof(float)));
  product_kernel<<<(nonzeros + kTile - 1) / kTile, kThreads>>>(row_starts, columns, values, x, y,
                                                               rows, nonzeros);
}
