// expect: passed
// Two pairs of tiles take turns: the loads for one are in flight while the other is multiplied.
constexpr int kThreads = 256;
constexpr int kRows = 128;  // of a block's part of c
constexpr int kColumns = 128;
constexpr int kDepth = 8;  // of a tile, along k

// A warp's lanes form 4 x 8, and each has squares of 4 x 4 cells.
constexpr int kSquaresDown = 2;
constexpr int kSquaresAcross = kColumns / 64;
constexpr int kLoadsOfA = kRows * kDepth / 4 / kThreads;
constexpr int kLoadsOfB = kDepth * kColumns / 4 / kThreads;

struct alignas(16) Four {
  float values[4];
};

// `kIsWhole` says that the tiles cover the matrices exactly, so that nothing needs a guard.
template <bool kIsWhole>
__device__ Four load4(const float* matrix, int rows, int columns, int row, int column) {
  Four four;
  if (kIsWhole) four = *reinterpret_cast<const Four*>(&matrix[row * columns + column]);
  for (int i = 0; i < 4 && !kIsWhole; ++i)
    four.values[i] = row < rows && column + i < columns ? matrix[row * columns + column + i] : 0;
  return four;
}

template <bool kIsWhole>
__device__ void store4(float* matrix, int rows, int columns, int row, int column, Four four) {
  if (kIsWhole) *reinterpret_cast<Four*>(&matrix[row * columns + column]) = four;
  for (int i = 0; i < 4 && !kIsWhole; ++i) {
    if (row < rows && column + i < columns) matrix[row * columns + column + i] = four.values[i];
  }
}

struct Tiles {
  Four of_a[kDepth][kRows / 4 + 1];  // transposed, so that four rows come in one load
  Four of_b[kDepth][kColumns / 4];
};

template <bool kIsWhole>
__global__ void __launch_bounds__(kThreads, 2)
    product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int t = threadIdx.x;
  const int top = blockIdx.y * kRows;
  const int left = blockIdx.x * kColumns;
  const int down = t / 64 * 4 * kSquaresDown + t % 32 / 8;  // of its first square, in squares
  const int across = t / 32 % 2 * 8 * kSquaresAcross + t % 8;

  Four next_a[kLoadsOfA];
  Four next_b[kLoadsOfB];
  const auto fetch = [&](int first) {
    for (int i = 0, at = 4 * t; i < kLoadsOfA; ++i, at += 4 * kThreads)
      next_a[i] = load4<kIsWhole>(a, m, k, top + at / kDepth, first + at % kDepth);
    for (int i = 0, at = 4 * t; i < kLoadsOfB; ++i, at += 4 * kThreads)
      next_b[i] = load4<kIsWhole>(b, k, n, first + at / kColumns, left + at % kColumns);
  };
  const auto put = [&](Tiles& tiles) {
    for (int i = 0, at = 4 * t; i < kLoadsOfA; ++i, at += 4 * kThreads) {
      const int row = at / kDepth;
      for (int j = 0; j < 4; ++j)
        tiles.of_a[at % kDepth + j][row / 4].values[row % 4] = next_a[i].values[j];
    }
    for (int i = 0, at = 4 * t; i < kLoadsOfB; ++i, at += 4 * kThreads)
      tiles.of_b[at / kColumns][at % kColumns / 4] = next_b[i];
  };

  Four sums[4 * kSquaresDown][kSquaresAcross] = {};
  const auto multiply = [&](const Tiles& tiles) {
#pragma unroll
    for (int step = 0; step < kDepth; ++step) {
      Four from_a[kSquaresDown];
      Four from_b[kSquaresAcross];
      for (int i = 0; i < kSquaresDown; ++i) from_a[i] = tiles.of_a[step][down + 4 * i];
      for (int j = 0; j < kSquaresAcross; ++j) from_b[j] = tiles.of_b[step][across + 8 * j];
#pragma unroll
      for (int i = 0; i < 4 * kSquaresDown; ++i) {
#pragma unroll
        for (int j = 0; j < 4 * kSquaresAcross; ++j)
          sums[i][j / 4].values[j % 4] += from_a[i / 4].values[i % 4] * from_b[j / 4].values[j % 4];
      }
    }
  };

  __shared__ Tiles tiles[2];
  fetch(0);
  put(tiles[0]);
  int current = 0;
  for (int next = kDepth; next < k; next += kDepth, current ^= 1) {
    fetch(next);      // in flight during the multiplications
    __syncthreads();  // these tiles are complete, and nobody uses the other two any more
    multiply(tiles[current]);
    put(tiles[current ^ 1]);
  }
  __syncthreads();
  multiply(tiles[current]);

#pragma unroll
  for (int i = 0; i < 4 * kSquaresDown; ++i) {
    const int row = top + 4 * (down + i / 4 * 4) + i % 4;
    for (int j = 0; j < kSquaresAcross; ++j)
      store4<kIsWhole>(c, m, n, row, left + 4 * (across + 8 * j), sums[i][j]);
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kColumns - 1) / kColumns, (m + kRows - 1) / kRows);
  const bool is_whole = m % kRows == 0 && n % kColumns == 0 && k % kDepth == 0;
  const auto kernel = is_whole ? product_kernel<true> : product_kernel<false>;
  kernel<<<grid, kThreads>>>(a, b, c, m, n, k);
}
