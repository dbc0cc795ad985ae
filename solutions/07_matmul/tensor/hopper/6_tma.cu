// expect: passed
// One thread tells the Tensor Memory Accelerator (TMA) to copy whole tiles, three steps ahead. TMA
// does the guards and the swizzle, and tells a barrier object when the bytes have come.
#include "supplied/hopper.cuh"

constexpr int kRows = 128;  // of a block's part of c; each of its two warpgroups has 64
constexpr int kColumns = 128;
constexpr int kDepth = 64;
constexpr int kWarps = 8;
constexpr int kStages = 3;

struct Tiles {
  half of_a[kRows][kDepth];
  half of_b[kColumns][kDepth];
};
using Sums = float4[kColumns / 8];

struct alignas(1024) Shared {
  Tiles stages[kStages];
  Barrier filled[kStages];
};

// Starts the products of one pair of tiles. The very first overwrites the sums.
__device__ void start_products(Sums& sums, const Tiles& tiles, int warp, int first) {
  const uint64_t of_a = describe(tiles.of_a[warp / 4 * 64]);
  const uint64_t of_b = describe(tiles.of_b[0]);
  begin_products(sums);
#pragma unroll
  for (int step = 0; step < kDepth; step += 16)
    start_product(sums, of_a + step / 8, of_b + step / 8,
                  first + step > 0);  // in units of 16 bytes
  commit_products();
}

// A warp's 16 rows.
__device__ void store_sums(const Sums& sums, float* c, int m, int n, int top, int left) {
  const int row = top + threadIdx.x % 32 / 4;
#pragma unroll
  for (int j = 0; j < kColumns / 8; ++j) {
    const int column = left + 8 * j + threadIdx.x % 4 * 2;
    if (row >= m || column >= n) continue;
    *reinterpret_cast<float2*>(&c[row * n + column]) = {sums[j].x, sums[j].y};
    *reinterpret_cast<float2*>(&c[(row + 8) * n + column]) = {sums[j].z, sums[j].w};
  }
}

__global__ void __launch_bounds__(32 * kWarps, 2)
    product_kernel(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                   float* c, int m, int n, int k) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);  // tells the compiler that it is uniform
  const int top = blockIdx.y * kRows;
  const int left = blockIdx.x * kColumns;
  const auto start_copies = [&](int round) {
    if (threadIdx.x != 0 || round * kDepth >= k) return;
    Barrier& filled = shared.filled[round % kStages];
    filled.arrive_and_expect(sizeof(Tiles));
    load_box(shared.stages[round % kStages].of_a, a, {round * kDepth, top}, filled);
    load_box(shared.stages[round % kStages].of_b, b, {round * kDepth, left}, filled);
  };
  if (threadIdx.x < kStages) shared.filled[threadIdx.x].initialize(1);
  __syncthreads();  // the barrier objects exist
  for (int round = 0; round < kStages; ++round) start_copies(round);

  Sums sums;
  for (int round = 0; round * kDepth < k; ++round) {
    shared.filled[round % kStages].wait(round / kStages % 2);
    start_products(sums, shared.stages[round % kStages], warp, round * kDepth);
    await_products<0>(sums);
    __syncthreads();  // both warpgroups have read this stage
    start_copies(round + kStages);
  }
  store_sums(sums, c, m, n, top + 16 * warp, left);
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  cudaFuncSetAttribute(product_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  const dim3 grid((n + kColumns - 1) / kColumns, (m + kRows - 1) / kRows);
  product_kernel<<<grid, 32 * kWarps, sizeof(Shared)>>>(map_of(a, m, k, kRows),
                                                        map_of(b, n, k, kColumns), c, m, n, k);
}
