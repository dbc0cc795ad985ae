// expect: passed
// A block searches only once, and marks where each of its rows ends. A scan that starts afresh at
// each mark hands partial sums on, so only the first and the last row of a tile need an atomic.
constexpr int kThreads = 256;
constexpr int kWarps = kThreads / 32;
constexpr int kItems = 4;  // in each thread, as one vector, so that a warp's loads have no gaps
constexpr int kTile = kThreads * kItems;
constexpr int kNoRow = -1;

// The last row that starts at or before the element. A warp tries 32 rows in each round.
__device__ int row_of(int element, const int* row_starts, int rows) {
  int low = 0;
  for (int length = rows; length > 1;) {
    length = (length + 31) / 32;
    const int tried = min(low + int(threadIdx.x) * length, rows);
    low += (__popc(__ballot_sync(0xffffffff, row_starts[tried] <= element)) - 1) * length;
  }
  return low;
}

// The matrix is read only once, so __ldcg takes it past L1, which then holds x.
__device__ void multiply_four(float* products, const int* columns, const float* values,
                              const float* x, int first, int nonzeros) {
  if (first + 4 <= nonzeros) {
    const int4 at = __ldcg(reinterpret_cast<const int4*>(columns + first));
    const float4 by = __ldcg(reinterpret_cast<const float4*>(values + first));
    products[0] = by.x * x[at.x];
    products[1] = by.y * x[at.y];
    products[2] = by.z * x[at.z];
    products[3] = by.w * x[at.w];
  } else {
    for (int i = 0; i < 4; ++i)
      products[i] = first + i < nonzeros ? values[first + i] * x[columns[first + i]] : 0;
  }
}

// `tail` is what the thread has after its last mark. This returns the sum of the tails of the
// block's earlier threads, back to the latest that has a mark.
__device__ float carry_to_thread(float tail, bool has_mark) {
  __shared__ float tails[kWarps];
  __shared__ bool has_marks[kWarps];
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const unsigned marked = __ballot_sync(0xffffffff, has_mark);
  const int reach = min(__clz(marked << (31 - lane)), lane);  // lanes back to the latest mark
  for (int distance = 1; distance < 32; distance *= 2) {
    const float below = __shfl_up_sync(0xffffffff, tail, distance);
    if (distance <= reach) tail += below;
  }
  if (lane == 31) {
    tails[warp] = tail;
    has_marks[warp] = marked != 0;
  }
  __syncthreads();  // each warp has stored its tail
  const float in_warp = __shfl_up_sync(0xffffffff, tail, 1);
  float carry = lane > 0 ? in_warp : 0;
  bool has_met_mark = (marked & ((1U << lane) - 1)) != 0;
  for (int earlier = warp - 1; earlier >= 0 && !has_met_mark; --earlier) {
    carry += tails[earlier];
    has_met_mark = has_marks[earlier];
  }
  return carry;
}

__global__ void product_kernel(const int* row_starts, const int* columns, const float* values,
                               const float* x, float* y, int rows, int nonzeros) {
  __shared__ alignas(16) int row_ending_at[kTile];
  __shared__ int first_row;
  const int start = blockIdx.x * kTile;
  const int end = min(start + kTile, nonzeros);
  if (threadIdx.x < 32) {
    const int found = row_of(start, row_starts, rows);
    if (threadIdx.x == 0) first_row = found;
  }
  float products[kItems];
  multiply_four(products, columns, values, x, start + threadIdx.x * kItems, nonzeros);
  int4& own_marks = reinterpret_cast<int4*>(row_ending_at)[threadIdx.x];
  own_marks = {kNoRow, kNoRow, kNoRow, kNoRow};
  __syncthreads();  // the marks are clear, and the first row is known
  for (int row = first_row + threadIdx.x; row < rows; row += kThreads) {
    const int from = row_starts[row];
    const int to = row_starts[row + 1];
    if (from >= end) break;
    if (to > from) row_ending_at[min(to, end) - 1 - start] = row;
  }
  __syncthreads();  // all rows are marked

  const int4 four = own_marks;
  const int marks[kItems] = {four.x, four.y, four.z, four.w};
  float tail = 0;
  bool has_mark = false;
  for (int item = 0; item < kItems; ++item) {
    tail = marks[item] == kNoRow ? tail + products[item] : 0;
    has_mark |= marks[item] != kNoRow;
  }
  float sum = carry_to_thread(tail, has_mark);
  const int last_row = row_ending_at[end - 1 - start];
#pragma unroll
  for (int item = 0; item < kItems; ++item) {
    sum += products[item];
    const int row = marks[item];
    if (row == kNoRow) continue;
    if (row == first_row || row == last_row) {
      atomicAdd(&y[row], sum);
    } else {
      y[row] = sum;
    }
    sum = 0;
  }
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
          int rows, int /*width*/, int nonzeros) {
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nonzeros == 0) return;
  product_kernel<<<(nonzeros + kTile - 1) / kTile, kThreads>>>(row_starts, columns, values, x, y,
                                                               rows, nonzeros);
}
