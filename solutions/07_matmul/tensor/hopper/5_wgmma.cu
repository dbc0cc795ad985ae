// expect: passed
// For Hopper only (compute capability 9.0): the simulator cannot run it, and nor can other cards.
// One thread tells the Tensor Memory Accelerator (TMA) to copy whole tiles. Two warpgroups, of four
// warps each, tell the tensor cores to multiply them straight from shared memory, with wgmma.
// Two blocks form a cluster, one above the other, and each fetches half of b's tile for both.
#include <cuda.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdlib>

constexpr int kRows = 128;  // of a block's part of c
constexpr int kColumns = 256;
constexpr int kDepth = 64;
constexpr int kStages = 4;
constexpr int kCluster = 2;
constexpr int kWarps = 8;  // that multiply; one more copies
constexpr int kBand = 8;   // clusters that run together lie this many down, for L2's sake

// TMA and wgmma both know the swizzle: piece p of 16 bytes in row r is kept at place p ^ r % 8.
struct Tiles {
  half of_a[kRows][kDepth];
  half of_b[kColumns][kDepth];
};
using Patch = float2[16][8][2];  // 16 x 32 cells on their way to c

struct alignas(1024) Shared {
  Tiles stages[kStages];
  Patch patches[kWarps][2];
  uint64_t filled[kStages];  // barriers
  uint64_t emptied[kStages];
};

// A barrier's parity flips each time that it opens.
struct Turn {
  int stage = 0;
  unsigned parity = 0;

  __device__ void advance() {
    if (++stage < kStages) return;
    stage = 0;
    parity ^= 1;
  }
};

__device__ unsigned address_of(const void* place) { return __cvta_generic_to_shared(place); }

__device__ void make_barrier(uint64_t& barrier, unsigned arrivals) {
  asm volatile(
      "mbarrier.init.shared::cta.b64 [%0], %1;"
      "fence.mbarrier_init.release.cluster;" ::"r"(address_of(&barrier)),
      "r"(arrivals)
      : "memory");
}

__device__ void wait_for(uint64_t& barrier, unsigned parity) {
  for (unsigned is_open = 0; !is_open;) {
    asm volatile(
        "{ .reg .pred open;"
        "mbarrier.try_wait.parity.shared::cta.b64 open, [%1], %2;"
        "selp.u32 %0, 1, 0, open; }"
        : "=r"(is_open)
        : "r"(address_of(&barrier)), "r"(parity)
        : "memory");
  }
}

// Lane i arrives at the barrier of the cluster's block i.
__device__ void tell_cluster(uint64_t& barrier) {
  if (threadIdx.x % 32 >= kCluster) return;
  asm volatile(
      "{ .reg .b32 there;"
      "mapa.shared::cluster.u32 there, %0, %1;"
      "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(address_of(&barrier)),
      "r"(threadIdx.x % 32)
      : "memory");
}

__device__ void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// TMA reads zeros outside a matrix, and drops what it would write there, so nothing needs a guard.
__device__ void copy_tiles(Shared& shared, Turn& turn, const CUtensorMap& a, const CUtensorMap& b,
                           int top, int left, int k) {
  const int own_rows = blockIdx.x % kCluster * kColumns / kCluster;
  for (int first = 0; first < k; first += kDepth, turn.advance()) {
    wait_for(shared.emptied[turn.stage], turn.parity ^ 1);
    Tiles& tiles = shared.stages[turn.stage];
    const unsigned filled = address_of(&shared.filled[turn.stage]);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(filled),
                 "n"(sizeof(Tiles))
                 : "memory");
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3}], [%4];" ::"r"(address_of(tiles.of_a)),
        "l"(&a), "r"(first), "r"(top), "r"(filled)
        : "memory");
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(
            address_of(tiles.of_b[own_rows])),
        "l"(&b), "r"(first), "r"(left + own_rows), "r"(filled), "n"((1 << kCluster) - 1)
        : "memory");
  }
}

// For wgmma: the address, the distance between groups of 8 rows, and the kind of swizzle.
__device__ uint64_t describe(const half* tile) {
  return (address_of(tile) & 0x3FFFF) / 16 | uint64_t{8 * kDepth * sizeof(half) / 16} << 32 |
         uint64_t{1} << 62;
}

#define SUMS_4(i) "+f"(sums[i].x), "+f"(sums[i].y), "+f"(sums[i].z), "+f"(sums[i].w)
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 1), SUMS_4(i + 2), SUMS_4(i + 3)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 4), SUMS_16(i + 8), SUMS_16(i + 12)
using Sums = float4[kColumns / 8];

// 64 x 256 cells, with 16 steps along k from `first` on. The first product overwrites the sums.
__device__ void start_product(Sums& sums, uint64_t a, uint64_t b, int first) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.b32 adds, %130, 0;"
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
      "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
      "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
      "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, "
      "%70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, "
      "%87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, "
      "%104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, "
      "%118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
      "}, %128, %129, adds, 1, 1, 0, 0; }"
      : SUMS_64(0), SUMS_64(16)
      : "l"(a), "l"(b), "r"(first)
      : "memory");
}

__device__ void multiply_tiles(Shared& shared, Turn& turn, Sums& sums, int warp, int k) {
  int previous = 0;
  for (int first = 0; first < k; first += kDepth, turn.advance()) {
    wait_for(shared.filled[turn.stage], turn.parity);
    const uint64_t of_a = describe(shared.stages[turn.stage].of_a[warp / 4 * 64]);
    const uint64_t of_b = describe(shared.stages[turn.stage].of_b[0]);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int step = 0; step < kDepth; step += 16)
      start_product(sums, of_a + step / 8, of_b + step / 8, first + step);
    // This stage's products go on, and those of the stage before it are awaited.
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
    if (first > 0) tell_cluster(shared.emptied[previous]);
    previous = turn.stage;
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(16)::"memory");
  tell_cluster(shared.emptied[previous]);
}

// A warp's 16 rows. It fills one patch while TMA reads the other.
__device__ void store_sums(Patch* patches, const Sums& sums, const CUtensorMap& c, int top,
                           int left) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int part = 0; part < kColumns / 32; ++part) {
    Patch& patch = patches[part % 2];
    if (lane == 0) asm volatile("cp.async.bulk.wait_group.read 1;" ::: "memory");
    __syncwarp();
    for (int j = 0; j < 4; ++j) {
      const float4 four = sums[4 * part + j];
      const int place = (2 * j + lane % 4 / 2) ^ lane / 4;
      patch[lane / 4][place][lane % 2] = {four.x, four.y};
      patch[lane / 4 + 8][place][lane % 2] = {four.z, four.w};
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // so that TMA sees those stores
    __syncwarp();
    if (lane != 0) continue;
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
        "cp.async.bulk.commit_group;" ::"l"(&c),
        "r"(left + 32 * part), "r"(top), "r"(address_of(patch))
        : "memory");
  }
}

// c has `down` x `across` parts for a cluster. Each cluster makes several, so that the copies for
// its next part start while it stores this one.
__global__ void __cluster_dims__(kCluster, 1, 1) __launch_bounds__(32 * (kWarps + 1), 1)
    product_kernel(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                   const __grid_constant__ CUtensorMap c, int down, int across, int k) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);  // tells the compiler that it is uniform
  const bool is_first_lane = threadIdx.x % 32 == 0;
  if (threadIdx.x < kStages) {
    make_barrier(shared.filled[threadIdx.x], 1);
    make_barrier(shared.emptied[threadIdx.x], kWarps * kCluster);
  }
  sync_cluster();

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
  if (is_first_lane) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  sync_cluster();
}

// It is the driver's, and only the runtime is linked.
auto* find_encoder() {
  void* found = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault);
#else
  const cudaError_t status =
      cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &found, cudaEnableDefault);
#endif
  if (status != cudaSuccess || found == nullptr) std::abort();
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found);
}

// Tells TMA of a matrix, and that one copy moves 128 bytes from each of `tile_rows` rows.
template <class T>
CUtensorMap map_of(const T* matrix, unsigned rows, unsigned columns, unsigned tile_rows) {
  static auto* const encode = find_encoder();
  const auto type =
      sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16 : CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
  const cuuint64_t sizes[] = {columns, rows};
  const cuuint64_t pitch = columns * sizeof(T);
  const cuuint32_t tile[] = {128 / sizeof(T), tile_rows};
  const cuuint32_t strides[] = {1, 1};
  CUtensorMap map;
  if (encode(&map, type, 2, const_cast<T*>(matrix), sizes, &pitch, tile, strides,
             CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
             CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    std::abort();
  return map;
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
