// expect: passed
// Two blocks form a cluster, one above the other, and each fetches half of b's tile for both. The
// blocks stay for several parts of c, and TMA stores one part while the next is multiplied.
#include "supplied/hopper.cuh"

constexpr int kRows = 128;  // of a block's part of c; each of its two warpgroups has 64
constexpr int kColumns = 256;
constexpr int kDepth = 64;
constexpr int kWarps = 8;  // that multiply; one more copies
constexpr int kStages = 4;
constexpr int kCluster = 2;
constexpr int kBand = 8;  // clusters that run together lie this many down, for L2's sake

struct Tiles {
  half of_a[kRows][kDepth];
  half of_b[kColumns][kDepth];
};
using Sums = float4[kColumns / 8];
using Patch = float2[16][8][2];  // 16 x 32 cells on their way to c

struct alignas(1024) Shared {
  Tiles stages[kStages];
  Patch patches[kWarps][2];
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
  const int own_rows = blockIdx.x % kCluster * kColumns / kCluster;
  for (int first = 0; first < k; first += kDepth, turn.advance()) {
    shared.emptied[turn.stage].wait(turn.parity ^ 1);
    Barrier& filled = shared.filled[turn.stage];
    filled.arrive_and_expect(sizeof(Tiles));  // with the bytes that the other block fetches
    load_box(shared.stages[turn.stage].of_a, a, {first, top}, filled);
    multicast_box(shared.stages[turn.stage].of_b[own_rows], b, {first, left + own_rows}, filled,
                  kCluster);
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

// Both blocks write to the stage, so both must hear that it is free.
__device__ void release(Barrier& emptied) {
  if (threadIdx.x % 32 < kCluster) emptied.arrive_in_block(threadIdx.x % 32);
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

// A warp's 16 rows. It fills one patch while TMA reads the other.
__device__ void store_sums(Patch* patches, const Sums& sums, const CUtensorMap& c, int top,
                           int left) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int part = 0; part < kColumns / 32; ++part) {
    Patch& patch = patches[part % 2];
    if (lane == 0) await_stores<1>();
    __syncwarp();
    for (int j = 0; j < 4; ++j) {
      const float4 four = sums[4 * part + j];
      const int place = (2 * j + lane % 4 / 2) ^ lane / 4;
      patch[lane / 4][place][lane % 2] = {four.x, four.y};
      patch[lane / 4 + 8][place][lane % 2] = {four.z, four.w};
    }
    fence_async_proxy();  // so that TMA sees those stores
    __syncwarp();
    if (lane == 0) store_box(c, {left + 32 * part, top}, patch);
  }
}

// c has `down` x `across` parts for a cluster.
__global__ void __cluster_dims__(kCluster, 1, 1) __launch_bounds__(32 * (kWarps + 1), 1)
    product_kernel(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                   const __grid_constant__ CUtensorMap c, int down, int across, int k) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);  // tells the compiler that it is uniform
  const bool is_first_lane = threadIdx.x % 32 == 0;
  if (threadIdx.x < kStages) {
    shared.filled[threadIdx.x].initialize(1);
    shared.emptied[threadIdx.x].initialize(kWarps * kCluster);
  }
  sync_cluster();  // both blocks have started, and their barrier objects exist

  Turn turn;
  for (int part = blockIdx.x / kCluster; part < down * across; part += gridDim.x / kCluster) {
    const int band_top = part / (kBand * across) * kBand;
    const int height = min(kBand, down - band_top);
    const int in_band = part - band_top * across;
    const int top = ((band_top + in_band % height) * kCluster + blockIdx.x % kCluster) * kRows;
    const int left = in_band / height * kColumns;
    if (warp < kWarps) {
      Sums sums;
      multiply_tiles(shared, turn, sums, warp, k);
      store_sums(shared.patches[warp], sums, c, top + 16 * warp, left);
    } else if (is_first_lane) {
      copy_tiles(shared, turn, a, b, top, left, k);
    }
  }
  // The block's shared memory must last while TMA or the other block may still use it.
  if (is_first_lane) await_stores<0>();
  sync_cluster();
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  const int down = (m + kCluster * kRows - 1) / (kCluster * kRows);
  const int across = (n + kColumns - 1) / kColumns;
  const int rounds = (down * across + sms / kCluster - 1) / (sms / kCluster);
  const int clusters = (down * across + rounds - 1) / rounds;  // more would end no sooner
  cudaFuncSetAttribute(product_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  product_kernel<<<clusters * kCluster, 32 * (kWarps + 1), sizeof(Shared)>>>(
      map_of(a, m, k, kRows), map_of(b, n, k, kColumns / kCluster), map_of(c, m, n, 16), down,
      across, k);
}
