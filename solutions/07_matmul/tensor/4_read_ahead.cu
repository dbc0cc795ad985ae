// expect: passed
// Each step reads the next step's fragments into registers, even across the barrier, so the tensor
// cores never wait for shared memory. It runs on compute capability 8.0 or later.
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

constexpr int kWarpsDown = 4;
constexpr int kWarpsAcross = 2;
constexpr int kThreads = 32 * kWarpsDown * kWarpsAcross;
constexpr int kRows = 64 * kWarpsDown;  // each warp makes 64 x 64 cells
constexpr int kColumns = 64 * kWarpsAcross;
constexpr int kDepth = 32;
constexpr int kStages = 4;
constexpr int kSteps = kDepth / 16;
constexpr int kPieces = kDepth / 8;  // of 8 halves, in a row of a tile

using Row = uint4[kPieces];
struct Tiles {
  Row of_a[kRows];
  Row of_b[kColumns];
};

// The swizzle: one piece of eight neighbouring rows lies in all 32 banks.
__device__ int place_of(int piece, unsigned row) { return piece ^ row % 8 / (8 / kPieces); }

// `kIsWhole` says that the tiles cover the matrices exactly, so that nothing needs a guard.
template <bool kIsWhole, int kTileRows>
__device__ void start_copy(Row* tile, const half* matrix, int rows, int k, int top, int first) {
  const int piece = threadIdx.x % kPieces;
  const int row = threadIdx.x / kPieces;
  const half* from = matrix + ((top + row) * k + 8 * piece);
#pragma unroll
  for (int i = 0; i < kTileRows; i += kThreads / kPieces) {
    uint4* to = &tile[row + i][place_of(piece, row)];
    if (kIsWhole || (top + row + i < rows && first + 8 * piece < k)) {
      __pipeline_memcpy_async(to, from + size_t(i) * k + first, sizeof(uint4));
    } else {
      *to = {};
    }
  }
}

// Four matrices of 8 x 8. Each lane names one of their rows, and gets two halves of each.
__device__ uint4 load_matrices(const Row& row, int piece) {
  const unsigned address = __cvta_generic_to_shared(&row[place_of(piece, threadIdx.x)]);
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

template <bool kIsWhole>
__global__ void __launch_bounds__(kThreads)
    product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  extern __shared__ Tiles stages[];
  const int top = blockIdx.y * kRows;
  const int left = blockIdx.x * kColumns;
  const int lane = threadIdx.x % 32;
  const int warp_top = threadIdx.x / 32 / kWarpsAcross * 64;
  const int warp_left = threadIdx.x / 32 % kWarpsAcross * 64;
  const auto start_stage = [&](Tiles& tiles, int first) {
    if (kIsWhole) first = min(first, k - kDepth);  // a needless copy costs less than a branch
    start_copy<kIsWhole, kRows>(tiles.of_a, a, m, k, top, first);
    start_copy<kIsWhole, kColumns>(tiles.of_b, b, n, k, left, first);
    __pipeline_commit();
  };

  uint4 from_a[2][4];  // for even steps, and for odd ones
  uint4 from_b[2][4];
  const auto read = [&](const Tiles& tiles, int step) {
    for (int i = 0; i < 4; ++i) {
      from_a[step % 2][i] =
          load_matrices(tiles.of_a[warp_top + 16 * i + lane % 16], 2 * step + lane / 16);
      from_b[step % 2][i] = load_matrices(tiles.of_b[warp_left + 16 * i + lane / 16 * 8 + lane % 8],
                                          2 * step + lane / 8 % 2);
    }
  };

  float4 sums[4][8] = {};
  const auto multiply = [&](const uint4* column, const uint4* row) {
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        multiply_add(sums[i][2 * j], column[i], row[j].x, row[j].y);
        multiply_add(sums[i][2 * j + 1], column[i], row[j].z, row[j].w);
      }
    }
  };

  for (int stage = 0; stage < kStages - 1; ++stage) start_stage(stages[stage], stage * kDepth);
  __pipeline_wait_prior(kStages - 2);
  __syncthreads();
  read(stages[0], 0);
  int current = 0;
  int spare = kStages - 1;
  for (int first = 0; first < k; first += kDepth) {
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      if (step == kSteps - 1) {
        __pipeline_wait_prior(kStages - 2);
        __syncthreads();  // the next stage is complete, and all have read the whole of this one
        spare = current;
        current = current == kStages - 1 ? 0 : current + 1;
      }
      read(stages[current], (step + 1) % kSteps);  // the very last read is never used
      if (step == 0) start_stage(stages[spare], first + (kStages - 1) * kDepth);
      multiply(from_a[step % 2], from_b[step % 2]);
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
  __pipeline_wait_prior(0);
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  const bool is_whole = m % kRows == 0 && n % kColumns == 0 && k % kDepth == 0;
  const auto kernel = is_whole ? product_kernel<true> : product_kernel<false>;
  constexpr int kSharedBytes = kStages * sizeof(Tiles);  // more than a block gets without asking
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes);
  const dim3 grid((n + kColumns - 1) / kColumns, (m + kRows - 1) / kRows);
  kernel<<<grid, kThreads, kSharedBytes>>>(a, b, c, m, n, k);
}
