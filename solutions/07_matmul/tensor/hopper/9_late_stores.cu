// expect: passed
// In rung 8 all blocks store at the same moment, and the tensor cores wait for L2. Here a thread
// keeps most of its finished sums in spare registers, and stores them during the next products.
// The cluster gains too little beside that to pay for its slower launch, so it is left out.
#include "supplied/hopper.cuh"

constexpr int kRows = 128;  // of a block's part of c; each of its two warpgroups has 64
constexpr int kDepth = 64;
constexpr int kWarps = 8;  // that multiply; a third warpgroup copies
constexpr int kThreads = 32 * (kWarps + 4);
constexpr int kBand = 16;  // blocks that run together lie this many down, for L2's sake

using Patch = float2[16][8][2];  // 16 x 32 cells on their way to c

// The types and the steps for parts of c that are kColumns wide.
template <int kColumns>
struct Product {
  static constexpr int kStages = 1536 / (kRows + kColumns);  // 192 KB of tiles
  static constexpr int kPatches = kColumns / 32;             // of a warp's 16 rows
  static constexpr int kStoredAtOnce = 2;                    // patches; the others are held

  struct Tiles {
    half of_a[kRows][kDepth];
    half of_b[kColumns][kDepth];
  };
  using Sums = float4[4 * kPatches];

  struct alignas(1024) Shared {
    Tiles stages[kStages];
    Patch patches[kWarps][kStoredAtOnce];
    Barrier filled[kStages];
    Barrier emptied[kStages];
  };

  Shared& shared;
  int down;  // c has `down` x `across` parts
  int across;
  int steps;  // along k
  int stage = 0;
  unsigned parity = 0;  // of the barrier objects' phases, which changes each time round the stages

  __device__ void next_stage() {
    if (++stage < kStages) return;
    stage = 0;
    parity ^= 1;
  }

  __device__ Corner corner_of(int part) const {
    const int band_top = part / (kBand * across) * kBand;
    const int height = min(kBand, down - band_top);
    const int in_band = part - band_top * across;
    return {in_band / height * kColumns, (band_top + in_band % height) * kRows};
  }

  __device__ void copy_parts(const CUtensorMap& a, const CUtensorMap& b) {
    for (int part = blockIdx.x; part < down * across; part += gridDim.x) {
      const Corner corner = corner_of(part);
#pragma unroll 1
      for (int step = 0; step < steps; ++step, next_stage()) {
        shared.emptied[stage].wait(parity ^ 1);
        Barrier& filled = shared.filled[stage];
        filled.arrive_and_expect(sizeof(Tiles));
        load_box(shared.stages[stage].of_a, a, {step * kDepth, corner.row}, filled);
        load_box(shared.stages[stage].of_b, b, {step * kDepth, corner.column}, filled);
      }
    }
  }

  // Starts the products of this stage's tiles. The very first overwrites the sums.
  __device__ void start_products(Sums& sums, int warp, int step) {
    const uint64_t of_a = describe(shared.stages[stage].of_a[warp / 4 * 64]);
    const uint64_t of_b = describe(shared.stages[stage].of_b[0]);
    begin_products(sums);
#pragma unroll
    for (int i = 0; i < kDepth / 16; ++i)  // 16 halves are 2 of a descriptor's units
      start_product(sums, of_a + 2 * i, of_b + 2 * i, step + i > 0);
    commit_products();
  }

  // A warp fills one patch in shared memory while TMA reads the other.
  __device__ void store_patch(const Sums& sums, int index, const CUtensorMap& c, Corner corner,
                              int warp) {
    const int lane = threadIdx.x % 32;
    Patch& patch = shared.patches[warp][index % kStoredAtOnce];
    if (lane == 0) await_stores<kStoredAtOnce - 1>();
    __syncwarp();
    for (int j = 0; j < 4; ++j) {
      const float4 four = sums[4 * index + j];
      const int place = (2 * j + lane % 4 / 2) ^ lane / 4;
      patch[lane / 4][place][lane % 2] = {four.x, four.y};
      patch[lane / 4 + 8][place][lane % 2] = {four.z, four.w};
    }
    fence_async_proxy();  // so that TMA sees those stores
    __syncwarp();
    if (lane == 0) store_box(c, {corner.column + 32 * index, corner.row + 16 * warp}, patch);
  }

  __device__ void multiply_parts(const CUtensorMap& c, int warp) {
    const bool is_first_lane = threadIdx.x % 32 == 0;
    Sums held;      // the sums of the part before this one
    Corner corner;  // of that part
    for (int part = blockIdx.x; part < down * across; part += gridDim.x) {
      Sums sums;
      int previous = 0;
#pragma unroll 1
      for (int step = 0; step < steps; ++step, next_stage()) {
        shared.filled[stage].wait(parity);
        start_products(sums, warp, step);
        await_products<1>(sums);  // the products of the stage before this one are done
        if (step > 0 && is_first_lane) shared.emptied[previous].arrive();
        previous = stage;
        if (part == blockIdx.x) continue;
#pragma unroll
        for (int i = kStoredAtOnce; i < kPatches; ++i) {
          if (step == (i - 1) * steps / kPatches) store_patch(held, i, c, corner, warp);
        }
      }
      corner = corner_of(part);
      await_products<0>(sums);
      if (is_first_lane) shared.emptied[previous].arrive();
#pragma unroll
      for (int i = 0; i < kStoredAtOnce; ++i) store_patch(sums, i, c, corner, warp);
#pragma unroll
      for (int j = 4 * kStoredAtOnce; j < 4 * kPatches; ++j) held[j] = sums[j];
    }
#pragma unroll
    for (int i = kStoredAtOnce; i < kPatches; ++i) store_patch(held, i, c, corner, warp);
    if (is_first_lane) await_stores<0>();  // the block's shared memory must last until then
  }
};

template <int kColumns>
__global__ void __launch_bounds__(kThreads, 1)
    product_kernel(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                   const __grid_constant__ CUtensorMap c, int down, int across, int steps) {
  extern __shared__ __align__(1024) char memory[];
  auto& shared = *reinterpret_cast<typename Product<kColumns>::Shared*>(memory);
  Product<kColumns> product{shared, down, across, steps};
  const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);  // tells the compiler that it is uniform
  if (threadIdx.x < product.kStages) {
    shared.filled[threadIdx.x].initialize(1);
    shared.emptied[threadIdx.x].initialize(kWarps);
  }
  __syncthreads();  // the barrier objects exist

  // Every thread starts with 168 registers, and 128 sums and 96 held ones need more.
  if (warp < kWarps) {
    raise_registers_to<240>();
    product.multiply_parts(c, warp);
  } else {
    lower_registers_to<24>();
    if (threadIdx.x == 32 * kWarps) product.copy_parts(a, b);
  }
}

// Narrower parts read more, so they pay only where wider ones would leave half of the SMs idle.
template <int kColumns>
void launch(const half* a, const half* b, float* c, int m, int n, int k, int sms) {
  const int down = (m + kRows - 1) / kRows;
  const int across = (n + kColumns - 1) / kColumns;
  if constexpr (kColumns > 64) {
    if (2 * down * across <= sms) return launch<kColumns / 2>(a, b, c, m, n, k, sms);
  }
  const int rounds = (down * across + sms - 1) / sms;
  const int blocks = (down * across + rounds - 1) / rounds;  // more would end no sooner
  constexpr int kBytes = sizeof(typename Product<kColumns>::Shared);
  cudaFuncSetAttribute(product_kernel<kColumns>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       kBytes);
  product_kernel<kColumns>
      <<<blocks, kThreads, kBytes>>>(map_of(a, m, k, kRows), map_of(b, n, k, kColumns),
                                     map_of(c, m, n, 16), down, across, (k + kDepth - 1) / kDepth);
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  launch<256>(a, b, c, m, n, k, sms);
}
