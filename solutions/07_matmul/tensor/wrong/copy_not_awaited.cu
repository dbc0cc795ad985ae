// expect: wrong
// on-simulator: race
// Waits for one stage too few, so it reads a tile that may still be on its way.
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

constexpr int kWarpsDown = 2;
constexpr int kWarpsAcross = 2;
constexpr int kThreads = 32 * kWarpsDown * kWarpsAcross;
constexpr int kRows = 64 * kWarpsDown;  // each warp makes 64 x 64 cells
constexpr int kColumns = 64 * kWarpsAcross;
constexpr int kDepth = 64;
constexpr int kStages = 3;

// A row of a tile has eight pieces of 8 halves. Piece p of row r is kept at place p ^ r % 8.
using Row = uint4[8];
struct Tiles {
  Row of_a[kRows];
  Row of_b[kColumns];
};

template <int kTileRows>
__device__ void start_copy(Row* tile, const half* matrix, int rows, int k, int top, int first) {
  const int piece = threadIdx.x % 8;
#pragma unroll
  for (int i = 0; i < kTileRows; i += kThreads / 8) {
    const int row = i + threadIdx.x / 8;
    // Rows past the end repeat the last one, and their cells are never stored.
    const half* from = &matrix[min(top + row, rows - 1) * k + first + 8 * piece];
    uint4* to = &tile[row][piece ^ row % 8];
    if (first + 8 * piece < k) {
      __pipeline_memcpy_async(to, from, sizeof(uint4));
    } else {
      *to = {};
    }
  }
}

// Four matrices of 8 x 8. Each lane names one of their rows, and gets two halves of each.
__device__ uint4 load_matrices(const Row* tile, int row, int piece) {
  const unsigned address = __cvta_generic_to_shared(&tile[row][piece ^ row % 8]);
  uint4 four;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
               : "r"(address)
               : "memory");
  return four;
}

// 16 x 8 cells, with 16 steps along k.
__device__ void multiply_add(float4& sums, uint4 a, unsigned b_low, unsigned b_high) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b_low), "r"(b_high));
#endif
}

__global__ void __launch_bounds__(kThreads)
    product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  extern __shared__ Tiles stages[];
  const int top = blockIdx.y * kRows;
  const int left = blockIdx.x * kColumns;
  const int lane = threadIdx.x % 32;
  const int warp_top = threadIdx.x / 32 / kWarpsAcross * 64;
  const int warp_left = threadIdx.x / 32 % kWarpsAcross * 64;
  const auto start_stage = [&](int number) {
    if (number * kDepth < k) {
      start_copy<kRows>(stages[number % kStages].of_a, a, m, k, top, number * kDepth);
      start_copy<kColumns>(stages[number % kStages].of_b, b, n, k, left, number * kDepth);
    }
    __pipeline_commit();
  };

  float4 sums[4][8] = {};
  for (int number = 0; number < kStages - 1; ++number) start_stage(number);
  for (int number = 0; number * kDepth < k; ++number) {
    __pipeline_wait_prior(kStages - 1);  // for this thread's part of the oldest stage
    __syncthreads();  // all parts are there, and nobody uses the stage before it any more
    const Tiles& tiles = stages[number % kStages];
#pragma unroll
    for (int piece = 0; piece < 8; piece += 2) {
      uint4 from_a[4];
      uint4 from_b[4];
      for (int i = 0; i < 4; ++i) {
        from_a[i] = load_matrices(tiles.of_a, warp_top + 16 * i + lane % 16, piece + lane / 16);
        from_b[i] = load_matrices(tiles.of_b, warp_left + 16 * i + lane / 16 * 8 + lane % 8,
                                  piece + lane / 8 % 2);
      }
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
          multiply_add(sums[i][2 * j], from_a[i], from_b[j].x, from_b[j].y);
          multiply_add(sums[i][2 * j + 1], from_a[i], from_b[j].z, from_b[j].w);
        }
      }
      if (piece == 0) start_stage(number + kStages - 1);  // once the tensor cores have work
    }
  }

#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 8; ++j) {
      const int row = top + warp_top + 16 * i + lane / 4;
      const int column = left + warp_left + 8 * j + lane % 4 * 2;
      if (row >= m || column >= n) continue;
      *reinterpret_cast<float2*>(&c[row * n + column]) = {sums[i][j].x, sums[i][j].y};
      *reinterpret_cast<float2*>(&c[(row + 8) * n + column]) = {sums[i][j].z, sums[i][j].w};
    }
  }
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  constexpr int kSharedBytes = kStages * sizeof(Tiles);  // more than a block gets without asking
  cudaFuncSetAttribute(product_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes);
  const dim3 grid((n + kColumns - 1) / kColumns, (m + kRows - 1) / kRows);
  product_kernel<<<grid, kThreads, kSharedBytes>>>(a, b, c, m, n, k);
}
