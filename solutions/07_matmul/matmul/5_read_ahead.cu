// expect: passed
// No multiplication waits for a load. Asynchronous copies fill the next pairs of tiles, and each
// step reads the next step's values into registers, even across the barrier. A small product gets
// smaller tiles, so that every SM has work.
#include <cuda_pipeline_primitives.h>

// A warp's lanes form 4 x 8, and each has squares of 4 x 4 cells.
constexpr int kSquaresDown = 2;
constexpr int kWarpsAcross = 2;
constexpr int kDepth = 8;  // of a tile, along k
constexpr int kStages = 4;

struct alignas(16) Four {
  float values[4];
};

// A block's part of c.
template <int kSquares, int kWarpsDown>
struct Shape {
  static constexpr int kSquaresAcross = kSquares;
  static constexpr int kThreads = 32 * kWarpsDown * kWarpsAcross;
  static constexpr int kRows = 16 * kSquaresDown * kWarpsDown;
  static constexpr int kColumns = 32 * kSquaresAcross * kWarpsAcross;

  struct Tiles {
    Four of_a[kDepth][kRows / 4 + 1];  // transposed, so that four rows come in one load
    Four of_b[kDepth][kColumns / 4];
  };

  static dim3 grid(int m, int n) {
    return dim3((n + kColumns - 1) / kColumns, (m + kRows - 1) / kRows);
  }

  // The cells that the busiest SM computes.
  static int most_cells(int m, int n, int sms) {
    const dim3 blocks = grid(m, n);
    return (blocks.x * blocks.y + sms - 1) / sms * kRows * kColumns;
  }
};
using Large = Shape<4, 4>;  // 128 x 256 cells
using Small = Shape<2, 2>;  // 64 x 128 cells

__device__ void copy_or_clear(float& to, const float* from, bool is_inside) {
  if (is_inside) {
    __pipeline_memcpy_async(&to, from, sizeof(float));
  } else {
    to = 0;
  }
}

// `kIsWhole` says that the tiles cover the matrices exactly, so that nothing needs a guard.
template <class Part, bool kIsWhole>
__global__ void __launch_bounds__(Part::kThreads, 1)
    product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  using Tiles = typename Part::Tiles;
  constexpr int kSquaresAcross = Part::kSquaresAcross;
  constexpr int kThreads = Part::kThreads;
  constexpr int kRows = Part::kRows;
  constexpr int kColumns = Part::kColumns;
  extern __shared__ Four memory[];
  Tiles* stages = reinterpret_cast<Tiles*>(memory);
  const int t = threadIdx.x;
  const int top = blockIdx.y * kRows;
  const int left = blockIdx.x * kColumns;
  const int down = t / 32 / kWarpsAcross * 4 * kSquaresDown + t % 32 / 8;  // in squares
  const int across = t / 32 % kWarpsAcross * 8 * kSquaresAcross + t % 8;

  const int row_of_a = t / kDepth;
  const int row_of_b = 4 * t / kColumns;
  const int column_of_b = left + 4 * t % kColumns;
  const float* next_a = a + (top + row_of_a) * k + t % kDepth;
  const float* next_b = b + row_of_b * n + column_of_b;
  const auto start_copy = [&](Tiles& tiles, int first) {
    if (first < k || !kIsWhole) {
#pragma unroll
      for (int i = 0; i < kRows; i += kThreads / kDepth) {
        copy_or_clear(tiles.of_a[t % kDepth][i / 4 + row_of_a / 4].values[row_of_a % 4],
                      next_a + size_t(i) * k,
                      kIsWhole || (top + row_of_a + i < m && first + t % kDepth < k));
      }
#pragma unroll
      for (int i = 0; i < kDepth; i += 4 * kThreads / kColumns) {
        Four& to = tiles.of_b[row_of_b + i][t % (kColumns / 4)];
        const float* from = next_b + size_t(i) * n;
        if (kIsWhole) __pipeline_memcpy_async(&to, from, sizeof(Four));
        for (int j = 0; j < 4 && !kIsWhole; ++j)
          copy_or_clear(to.values[j], from + j, first + row_of_b + i < k && column_of_b + j < n);
      }
    }
    next_a += kDepth;
    next_b += kDepth * n;
    __pipeline_commit();
  };

  Four from_a[2][kSquaresDown];  // for even steps, and for odd ones
  Four from_b[2][kSquaresAcross];
  const auto read = [&](const Tiles& tiles, int step) {
    for (int i = 0; i < kSquaresDown; ++i) from_a[step % 2][i] = tiles.of_a[step][down + 4 * i];
    for (int j = 0; j < kSquaresAcross; ++j) from_b[step % 2][j] = tiles.of_b[step][across + 8 * j];
  };

  Four sums[4 * kSquaresDown][kSquaresAcross] = {};
  const auto multiply = [&](const Four* column, const Four* row) {
#pragma unroll
    for (int j = 0; j < 4 * kSquaresAcross; ++j) {
#pragma unroll
      for (int turn = 0; turn < 4 * kSquaresDown; ++turn) {
        // Down one column and up the next, so each FMA reuses an operand of the one before it.
        const int i = j % 2 ? 4 * kSquaresDown - 1 - turn : turn;
        sums[i][j / 4].values[j % 4] += row[j / 4].values[j % 4] * column[i / 4].values[i % 4];
      }
    }
  };

  for (int stage = 0; stage < kStages - 1; ++stage) start_copy(stages[stage], stage * kDepth);
  __pipeline_wait_prior(kStages - 2);
  __syncthreads();
  read(stages[0], 0);
  unsigned current = 0;
  int spare = kStages - 1;
  for (int first = 0; first < k; first += kDepth) {
#pragma unroll
    for (int step = 0; step < kDepth; ++step) {
      if (step == kDepth - 1) {
        __pipeline_wait_prior(kStages - 2);
        __syncthreads();  // the next stage is complete, and all have read the whole of this one
        spare = current;
        current = (current + 1) % kStages;
      }
      read(stages[current], (step + 1) % kDepth);  // the very last read is never used
      // Any step before the barrier would be right, and of the first three this is the fastest.
      if (step == 2) start_copy(stages[spare], first + (kStages - 1) * kDepth);
      multiply(from_a[step % 2], from_b[step % 2]);
    }
  }

  // A store of 16 bytes needs four neighbouring registers. If those were the sums themselves, many
  // FMAs above would wait for two operands from one bank of the register file. So it stores their
  // products with a 1 that the compiler cannot see, and the sums may lie in any registers.
  const float one = m > 0;
#pragma unroll
  for (int i = 0; i < 4 * kSquaresDown; ++i) {
    const int row = top + 4 * (down + i / 4 * 4) + i % 4;
    for (int j = 0; j < kSquaresAcross; ++j) {
      const int column = left + 4 * (across + 8 * j);
      Four cells = sums[i][j];
      for (float& cell : cells.values) cell *= one;
      if (kIsWhole) *reinterpret_cast<Four*>(&c[row * n + column]) = cells;
      for (int cell = 0; cell < 4 && !kIsWhole; ++cell) {
        if (row < m && column + cell < n) c[row * n + column + cell] = cells.values[cell];
      }
    }
  }
}

template <class Part>
void launch(const float* a, const float* b, float* c, int m, int n, int k) {
  const bool is_whole =
      m % Part::kRows == 0 && n % Part::kColumns == 0 && k % kDepth == 0 && k >= kStages * kDepth;
  const auto kernel = is_whole ? product_kernel<Part, true> : product_kernel<Part, false>;
  constexpr int kBytes = kStages * sizeof(typename Part::Tiles);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  kernel<<<Part::grid(m, n), Part::kThreads, kBytes>>>(a, b, c, m, n, k);
}

// Small parts take about a fifth longer for each cell, but are shared more evenly among the SMs.
void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const bool small_is_faster = 1.2 * Small::most_cells(m, n, sms) < Large::most_cells(m, n, sms);
  (small_is_faster ? launch<Small> : launch<Large>)(a, b, c, m, n, k);
}
