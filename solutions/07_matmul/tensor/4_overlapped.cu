// expect: passed
// Fragments are loaded a step ahead, even across the barrier, and the copies are spread among the
// products, so the tensor cores never run dry. It runs on compute capability 8.0 or later.
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

constexpr int kWarpsDown = 2;
constexpr int kWarpsAcross = 4;
constexpr int kThreads = 32 * kWarpsDown * kWarpsAcross;
constexpr int kRows = 64 * kWarpsDown;  // each warp makes 64 x 64 cells
constexpr int kColumns = 64 * kWarpsAcross;
constexpr int kDepth = 64;
constexpr int kStages = 4;

// A row of a tile has eight pieces of 8 halves. Piece p of row r is kept at place p ^ r % 8.
using Row = uint4[8];
struct Tiles {
  Row of_a[kRows];
  Row of_b[kColumns];
};

// Starts this thread's copies of one third of a tile. Outside the matrix, they bring zeros.
template <int kTileRows>
__device__ void start_copies(int third, Row* tile, const half* matrix, int rows, int k, int top,
                             int first) {
  const int row = threadIdx.x / 8;
  const int piece = threadIdx.x % 8;
  const half* from = &matrix[(top + row) * k + first + 8 * piece];
  const unsigned to = __cvta_generic_to_shared(&tile[row][piece ^ row % 8]);
  const int rows_left = first + 8 * piece < k ? rows - top - row : 0;
#pragma unroll
  for (int i = third * kThreads / 8; i < kTileRows; i += 3 * kThreads / 8) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to + i * unsigned{sizeof(Row)}),
        "l"(from + i * k), "r"(i < rows_left ? 16 : 0)
        : "memory");
#endif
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
  const auto start_third = [&](int third, Tiles& tiles, int first) {
    start_copies<kRows>(third, tiles.of_a, a, m, k, top, first);
    start_copies<kColumns>(2 - third, tiles.of_b, b, n, k, left, first);
    if (third == 2) __pipeline_commit();
  };
  uint4 from_a[2][4];
  uint4 from_b[2][4];
  const auto load_fragments = [&](const Tiles& tiles, int step) {
    if (step == 0) {
      __pipeline_wait_prior(kStages - 2);  // for this thread's part of these tiles
      __syncthreads();  // all parts are there, and nobody reads the stage before any more
    }
    for (int i = 0; i < 4; ++i) {
      from_a[step % 2][i] =
          load_matrices(tiles.of_a, warp_top + 16 * i + lane % 16, 2 * step + lane / 16);
      from_b[step % 2][i] = load_matrices(tiles.of_b, warp_left + 16 * i + lane / 16 * 8 + lane % 8,
                                          2 * step + lane / 8 % 2);
    }
  };

#pragma unroll
  for (int i = 0; i < 3 * (kStages - 1); ++i) start_third(i % 3, stages[i / 3], i / 3 * kDepth);
  load_fragments(stages[0], 0);
  float4 sums[4][8] = {};
  int reading = 0;
  int filling = kStages - 1;
  for (int first = 0; first < k; first += kDepth) {
#pragma unroll
    for (int step = 0; step < 4; ++step) {
      if (step == 3) {
        filling = reading;
        reading = reading == kStages - 1 ? 0 : reading + 1;
      }
      load_fragments(stages[reading], (step + 1) % 4);
      if (step < 3) start_third(step, stages[filling], first + (kStages - 1) * kDepth);
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
          const uint4 right = from_b[step % 2][j];
          multiply_add(sums[i][2 * j], from_a[step % 2][i], right.x, right.y);
          multiply_add(sums[i][2 * j + 1], from_a[step % 2][i], right.z, right.w);
        }
      }
    }
  }
  __pipeline_wait_prior(0);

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
