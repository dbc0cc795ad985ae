// Hopper's instructions: wgmma, the bulk copies of the Tensor Memory Accelerator, and clusters.
#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../../../../cards/measure/checked.cuh"
#include "digests.cuh"
#include "operands.cuh"

constexpr int kThreads = 128;
constexpr int kSharedWords = 8192;
constexpr int kSums = 16;  // registers of each thread

template <class T>
DeviceArray<T> random_words(unsigned seed, size_t words) {
  std::mt19937_64 random(seed);
  std::vector<T> values(words * 4 / sizeof(T));
  for (T& value : values) {
    const int exponent = -62 - int(random() % 8);
    if constexpr (std::is_integral_v<T>)
      value = T(random());
    else
      value = T(float(std::ldexp(double(int64_t(random())), exponent)));
  }
  return DeviceArray<T>(values);
}

__device__ unsigned address_of(const void* place) { return __cvta_generic_to_shared(place); }

struct alignas(1024) Shared {
  uint32_t words[kSharedWords];
  uint64_t barrier;

  __device__ void fill(const void* from) {
    for (int i = threadIdx.x; i < kSharedWords; i += kThreads)
      words[i] = static_cast<const uint32_t*>(from)[i];
    if (threadIdx.x == 0)
      asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address_of(&barrier)));
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
  }

  // The wait gives up, so that a wrong count cannot hold the GPU.
  __device__ void await_and_save(unsigned bytes, uint32_t* to) {
    if (threadIdx.x == 0) {
      asm volatile(
          "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address_of(&barrier)),
          "r"(bytes)
          : "memory");
    }
    for (unsigned tries = 0, has_ended = 0; !has_ended && tries < 200; ++tries) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], 0;\n"
          "selp.u32 %0, 1, 0, p; }"
          : "=r"(has_ended)
          : "r"(address_of(&barrier))
          : "memory");
    }
    for (int i = threadIdx.x; i < kSharedWords; i += kThreads) to[i] = words[i];
  }
};

// ---- wgmma. The blocks 0 to 3 try the four swizzles, and block 4 starts within a swizzled row.

__device__ uint64_t describe(const uint32_t* start, bool is_transposed) {
  const uint64_t swizzle = blockIdx.x < 4 ? blockIdx.x : 1;
  const unsigned skipped = blockIdx.x < 4 ? 0 : is_transposed ? 2048 : 32;
  return (address_of(start) + skipped) / 16 | (2048 / 16) << 16 | uint64_t{1024 / 16} << 32 |
         swizzle << 62;
}

#define PRODUCT(name, is_transposed, shape, operands)                                              \
  __global__ void name(const uint32_t* inputs, const uint32_t* first_sums, uint32_t* out) {        \
    __shared__ Shared shared;                                                                      \
    shared.fill(inputs);                                                                           \
    const uint4 a = reinterpret_cast<const uint4*>(inputs)[threadIdx.x];                           \
    uint32_t d[kSums];                                                                             \
    for (int i = 0; i < kSums; ++i) d[i] = first_sums[threadIdx.x * kSums + i];                    \
    asm volatile(                                                                                  \
        "wgmma.fence.sync.aligned;\nwgmma.mma_async.sync.aligned." shape                           \
        " {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15}, " operands       \
        ";\nwgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;"                    \
        : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]),      \
          "+r"(d[7]), "+r"(d[8]), "+r"(d[9]), "+r"(d[10]), "+r"(d[11]), "+r"(d[12]), "+r"(d[13]),  \
          "+r"(d[14]), "+r"(d[15])                                                                 \
        : "l"(describe(shared.words, is_transposed)),                                              \
          "l"(describe(shared.words + kSharedWords / 2, is_transposed)), "r"(a.x), "r"(a.y),       \
          "r"(a.z), "r"(a.w)                                                                       \
        : "memory");                                                                               \
    for (int i = 0; i < kSums; ++i) out[(blockIdx.x * kThreads + threadIdx.x) * kSums + i] = d[i]; \
  }

PRODUCT(f16, false, "m64n32k16.f32.f16.f16", "%16, %17, 1, 1, 1, 0, 0")
PRODUCT(f16_overwrites, false, "m64n32k16.f32.f16.f16", "%16, %17, 0, 1, 1, 0, 0")
PRODUCT(f16_negated, false, "m64n32k16.f32.f16.f16", "%16, %17, 1, -1, 1, 0, 0")
PRODUCT(f16_left_transposed, true, "m64n32k16.f32.f16.f16", "%16, %17, 1, 1, 1, 1, 0")
PRODUCT(f16_right_transposed, true, "m64n32k16.f32.f16.f16", "%16, %17, 1, 1, -1, 0, 1")
PRODUCT(f16_from_registers, false, "m64n32k16.f32.f16.f16", "{%18, %19, %20, %21}, %17, 1, 1, 1, 0")
PRODUCT(f16_sums, true, "m64n64k16.f16.f16.f16", "%16, %17, 1, 1, 1, 0, 1")
PRODUCT(bf16, false, "m64n32k16.f32.bf16.bf16", "%16, %17, 1, 1, 1, 0, 0")
PRODUCT(tf32, false, "m64n32k8.f32.tf32.tf32", "%16, %17, 1, 1, 1")
PRODUCT(tf32_from_registers, false, "m64n32k8.f32.tf32.tf32", "{%18, %19, %20, %21}, %17, 1, 1, 1")
PRODUCT(bytes, false, "m64n32k32.s32.s8.u8", "%16, %17, 1")
PRODUCT(bytes_saturating, false, "m64n32k32.s32.s8.s8.satfinite", "{%18, %19, %20, %21}, %17, 1")

template <class Input, class Sum>
void add_product(Digests& digests, const char* name,
                 void (*kernel)(const uint32_t*, const uint32_t*, uint32_t*)) {
  constexpr int kBlocks = 5;
  const DeviceArray<uint32_t> out(kBlocks * kThreads * kSums);
  kernel<<<kBlocks, kThreads>>>(
      reinterpret_cast<const uint32_t*>(random_words<Input>(1, kSharedWords).data()),
      reinterpret_cast<const uint32_t*>(random_words<Sum>(2, kThreads * kSums).data()), out.data());
  digests.add(name, out.read());
}

// ---- Tensor copies, of 3 matrices with 37 rows of 50 floats

constexpr int kPitch = 52;
constexpr int kTensorWords = 3 * 37 * kPitch;

struct Box {
  const char* name;
  CUtensorMapSwizzle swizzle;
  unsigned columns;
  int3 corner;
  unsigned row_step = 1;
  unsigned rows = 12;
  unsigned planes = 2;
};

CUtensorMap map_of(float* tensor, const Box& box) {
  const cuuint64_t lengths[] = {50, 37, 3};
  const cuuint64_t pitches[] = {kPitch * 4, 37 * kPitch * 4};
  const cuuint32_t extents[] = {box.columns, box.rows, box.planes};
  const cuuint32_t steps[] = {1, box.row_step, 1};
  CUtensorMap map;
  if (cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 3, tensor, lengths, pitches,
                             extents, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, box.swizzle,
                             CU_TENSOR_MAP_L2_PROMOTION_NONE,
                             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    std::abort();
  return map;
}

__global__ void load_box(const __grid_constant__ CUtensorMap map, int3 at, unsigned bytes,
                         const float* background, uint32_t* out) {
  __shared__ Shared shared;
  shared.fill(background);
  if (threadIdx.x == 0) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(address_of(shared.words)),
        "l"(&map), "r"(at.x), "r"(at.y), "r"(at.z), "r"(address_of(&shared.barrier))
        : "memory");
  }
  shared.await_and_save(bytes, out);
}

#define AND_WAIT "\ncp.async.bulk.commit_group;\ncp.async.bulk.wait_group 0;"

#define STORE_BOX(name, instruction)                                                            \
  __global__ void name(const __grid_constant__ CUtensorMap map, int3 at, const float* values) { \
    __shared__ Shared shared;                                                                   \
    shared.fill(values);                                                                        \
    if (threadIdx.x == 0) {                                                                     \
      asm volatile(instruction                                                                  \
                   " [%1, {%2, %3, %4}], [%0];" AND_WAIT ::"r"(address_of(shared.words)),       \
                   "l"(&map), "r"(at.x), "r"(at.y), "r"(at.z)                                   \
                   : "memory");                                                                 \
    }                                                                                           \
  }

STORE_BOX(store_box, "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group")
STORE_BOX(add_box, "cp.reduce.async.bulk.tensor.3d.global.shared::cta.add.bulk_group")

void add_copies(Digests& digests, const Box& box) {
  const DeviceArray<float> tensor = random_words<float>(3, kTensorWords);
  const DeviceArray<float> values = random_words<float>(4, kSharedWords);
  const DeviceArray<uint32_t> out(kSharedWords);
  const CUtensorMap map = map_of(tensor.data(), box);
  const unsigned rows = (box.rows + box.row_step - 1) / box.row_step;
  load_box<<<1, kThreads>>>(map, box.corner, 4 * box.columns * rows * box.planes, values.data(),
                            out.data());
  digests.add(std::string("load ") + box.name, out.read());
  if (box.corner.x < 0) return;  // a store must start within the tensor
  store_box<<<1, kThreads>>>(map, box.corner, values.data());
  add_box<<<1, kThreads>>>(map, {4, 1, 0}, values.data());
  std::vector<uint32_t> words;
  for (const float value : tensor.read()) words.push_back(bits_as<uint32_t>(value));
  digests.add(std::string("store and add ") + box.name, words);
}

// ---- Bulk copies without a map, and clusters

__global__ void bulk_reductions(const uint32_t* values, uint32_t* out) {
  __shared__ Shared shared;
  shared.fill(values);
  if (threadIdx.x != 0) return;
#define REDUCE(place, operation)                                               \
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." operation \
               " [%0], [%1], 256;" AND_WAIT ::"l"(out + 64 * place),           \
               "r"(address_of(shared.words))                                   \
               : "memory")
  REDUCE(0, "add.u32");
  REDUCE(1, "min.s32");
  REDUCE(2, "max.u64");
  REDUCE(3, "xor.b32");
  REDUCE(4, "add.f32");
}

// Block 0 sends some values to the blocks 0 and 2, and each block sends words to the next one.
__global__ void __cluster_dims__(2, 2, 1) in_cluster(const uint32_t* values, uint32_t* out) {
  __shared__ Shared shared;
  const auto cluster = cooperative_groups::this_cluster();
  const unsigned rank = cluster.block_rank();
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
  shared.fill(values);
  cluster.sync();
  Shared* const next = cluster.map_shared_rank(&shared, (rank + 1) % 4);
  atomicAdd(&next->words[4096], threadIdx.x + next->words[4097]);
  next->words[5000 + threadIdx.x] =
      rank + 10 * cluster.block_index().y + 100 * cooperative_groups::this_grid().cluster_rank();
  if (threadIdx.x == 0) {
    unsigned there = 0;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(there)
        : "r"(address_of(&shared)), "r"((rank + 1) % 4));
    const unsigned barrier = there + offsetof(Shared, barrier);
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];" ::"r"(
            there + 2048),
        "r"(block), "r"(barrier)
        : "memory");
    asm volatile(
        "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 64, "
        "[%2];" ::"r"(there + 4096),
        "r"(address_of(&shared.words[6000 + 16 * rank])), "r"(barrier)
        : "memory");
    if (rank == 0) {
      asm volatile(
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
          " [%0], [%1], 512, [%2], %3;" ::"r"(address_of(shared.words)),
          "l"(values + 1024), "r"(address_of(&shared.barrier)), "h"(uint16_t{0b0101})
          : "memory");
    }
  }
  cluster.sync();
  shared.await_and_save(4 + 64 + (rank % 2 == 0 ? 512 : 0), out + block * kSharedWords);
  cluster.sync();
}

int main(int argc, char** argv) {
  Digests digests(argc, argv);
#define ADD(Input, Sum, kernel) add_product<Input, Sum>(digests, "wgmma " #kernel, kernel)
  ADD(half, float, f16);
  ADD(half, float, f16_overwrites);
  ADD(half, float, f16_negated);
  ADD(half, float, f16_left_transposed);
  ADD(half, float, f16_right_transposed);
  ADD(half, float, f16_from_registers);
  ADD(half, half, f16_sums);
  ADD(nv_bfloat16, float, bf16);
  ADD(float, float, tf32);
  ADD(float, float, tf32_from_registers);
  ADD(uint8_t, int, bytes);
  ADD(uint8_t, int, bytes_saturating);

  const DeviceArray<float> floats = random_words<float>(5, kSharedWords);
  const auto* const values = reinterpret_cast<const uint32_t*>(floats.data());
  const DeviceArray<uint32_t> out(8 * kSharedWords);
  in_cluster<<<dim3(4, 2), kThreads>>>(values, out.data());
  digests.add("cluster", out.read());
  bulk_reductions<<<1, kThreads>>>(values, out.data());
  digests.add("bulk reductions", out.read());

  for (const Box& box : std::initializer_list<Box>{
           {"plain", CU_TENSOR_MAP_SWIZZLE_NONE, 12, {8, 3, 0}},
           {"swizzled by 32", CU_TENSOR_MAP_SWIZZLE_32B, 8, {4, 5, 1}},
           {"swizzled by 64", CU_TENSOR_MAP_SWIZZLE_64B, 16, {4, 5, 1}},
           {"swizzled by 128", CU_TENSOR_MAP_SWIZZLE_128B, 32, {4, 5, 1}},
           {"narrower than its swizzle", CU_TENSOR_MAP_SWIZZLE_128B, 16, {4, 5, 1}},
           {"past the end", CU_TENSOR_MAP_SWIZZLE_128B, 32, {36, 30, 2}},
           {"before the start", CU_TENSOR_MAP_SWIZZLE_NONE, 16, {-4, -3, -1}},
           {"every other row", CU_TENSOR_MAP_SWIZZLE_NONE, 8, {0, 2, 0}, 2}})
    add_copies(digests, box);
}
