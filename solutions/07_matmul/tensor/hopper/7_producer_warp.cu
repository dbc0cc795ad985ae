// expect: correct
// One warp only copies, and the others only multiply. Two barrier objects for each stage take the
// place of __syncthreads(), so the next products start before the last have ended.
#include "supplied/hopper.cuh"

constexpr int kRows = 128;  // of a block's part of c; each of its two warpgroups has 64
constexpr int kColumns = 256;
constexpr int kDepth = 64;
constexpr int kWarps = 8;  // that multiply; one more copies
constexpr int kStages = 4;

struct Tiles {
  half of_a[kRows][kDepth];
  half of_b[kColumns][kDepth];
};
using Sums = float4[kColumns / 8];

struct alignas(1024) Shared {
  Tiles stages[kStages];
  Barrier filled[kStages];
  Barrier emptied[kStages];
};

// Each time round the stages, their barrier objects' phases have the other parity.
struct Turn {
  int stage = 0;
  unsigned parity = 0;

  __device__ void advance() {
    if (++stage < kStages) return;
    stage = 0;
    parity ^= 1;
  }
};

__device__ void copy_tiles(Shared& shared, Turn& turn, const CUtensorMap& a, const CUtensorMap& b,
                           int top, int left, int k) {
  for (int first = 0; first < k; first += kDepth, turn.advance()) {
    shared.emptied[turn.stage].wait(turn.parity ^ 1);  // which passes at once the first time round
    Barrier& filled = shared.filled[turn.stage];
    filled.arrive_and_expect(sizeof(Tiles));
    load_box(shared.stages[turn.stage].of_a, a, {first, top}, filled);
    load_box(shared.stages[turn.stage].of_b, b, {first, left}, filled);
  }
}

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

__device__ void release(Barrier& emptied) {
  if (threadIdx.x % 32 == 0) emptied.arrive();
}

__device__ void multiply_tiles(Shared& shared, Turn& turn, Sums& sums, int warp, int k) {
  int previous = 0;
  for (int first = 0; first < k; first += kDepth, turn.advance()) {
    shared.filled[turn.stage].wait(turn.parity);
    start_products(sums, shared.stages[turn.stage], warp, first);
    await_products<1>(sums);  // this stage's products go on, and those of the one before are done
    if (first > 0) release(shared.emptied[previous]);
    previous = turn.stage;
  }
  await_products<0>(sums);
  release(shared.emptied[previous]);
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

__global__ void __launch_bounds__(32 * (kWarps + 1), 1)
    product_kernel(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                   float* c, int m, int n, int k) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);  // tells the compiler that it is uniform
  if (threadIdx.x < kStages) {
    shared.filled[threadIdx.x].initialize(1);
    shared.emptied[threadIdx.x].initialize(kWarps);
  }
  __syncthreads();  // the barrier objects exist
  Turn turn;
  if (warp < kWarps) {
    Sums sums;
    multiply_tiles(shared, turn, sums, warp, k);
    store_sums(sums, c, m, n, blockIdx.y * kRows + 16 * warp, blockIdx.x * kColumns);
  } else if (threadIdx.x % 32 == 0) {
    copy_tiles(shared, turn, a, b, blockIdx.y * kRows, blockIdx.x * kColumns, k);
  }
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  cudaFuncSetAttribute(product_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  const dim3 grid((n + kColumns - 1) / kColumns, (m + kRows - 1) / kRows);
  product_kernel<<<grid, 32 * (kWarps + 1), sizeof(Shared)>>>(
      map_of(a, m, k, kRows), map_of(b, n, k, kColumns), c, m, n, k);
}
