// Given code: short names for the instructions of Hopper (compute capability 9.0, as on an H100).
// No exercise needs them for full marks. The tests use their own copy, so leave it as it is.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdlib>

__device__ inline unsigned shared_address(const void* place) {
  return __cvta_generic_to_shared(place);
}

// Bulk copies and wgmma see a thread's earlier stores to shared memory only after this.
__device__ inline void fence_async_proxy() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void sync_cluster() {
  asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}

// A warpgroup of four warps returns all but kCount registers of each thread to its block, and
// another can then take them. The kernel needs __launch_bounds__ with both arguments.
template <int kCount>
__device__ void lower_registers_to() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kCount));
}

template <int kCount>
__device__ void raise_registers_to() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kCount));
}

// A barrier object in shared memory. One of its phases ends when all its arrivals, and all the
// bytes that were announced, have come. The phases have the parities 0, 1, 0 and so on.
class Barrier {
 public:
  // The block, or the cluster, must meet at a barrier before anything else uses the object.
  __device__ void initialize(unsigned arrivals) {
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], %1;\nfence.mbarrier_init.release.cluster;" ::"r"(
            shared_address(this)),
        "r"(arrivals)
        : "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  __device__ void arrive_and_expect(unsigned bytes) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
        "r"(bytes)
        : "memory");
  }

  // At the same object of the cluster's block of that rank.
  __device__ void arrive_in_block(unsigned rank) {
    asm volatile(
        "{ .reg .b32 there;\n"
        "mapa.shared::cluster.u32 there, %0, %1;\n"
        "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(shared_address(this)),
        "r"(rank)
        : "memory");
  }

  // Returns once the present phase has the other parity. So a new object lets a wait for 1 pass.
  __device__ void wait(unsigned parity) {
    for (unsigned has_ended = 0; !has_ended;) {
      asm volatile(
          "{ .reg .pred ended;\n"
          "mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;\n"
          "selp.u32 %0, 1, 0, ended; }"
          : "=r"(has_ended)
          : "r"(shared_address(this)), "r"(parity)
          : "memory");
    }
  }

 private:
  uint64_t state_;
};

// ---- The Tensor Memory Accelerator (TMA)

// Tells TMA of `planes` matrices in a row, and that one copy moves a box: 128 bytes from each of
// `box_rows` rows. In shared memory the box is swizzled: piece p of 16 bytes in row r is kept at
// place p ^ r % 8. A box must start at a multiple of 1,024 bytes there.
template <class T>
CUtensorMap map_of(const T* matrices, unsigned rows, unsigned columns, unsigned box_rows,
                   unsigned planes = 1) {
  const auto type =
      sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16 : CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
  const cuuint64_t lengths[] = {columns, rows, planes};
  const cuuint64_t pitches[] = {columns * sizeof(T), rows * (columns * sizeof(T))};
  const cuuint32_t box[] = {128 / sizeof(T), box_rows, 1};
  const cuuint32_t steps[] = {1, 1, 1};
  CUtensorMap map;
  if (cuTensorMapEncodeTiled(&map, type, 3, const_cast<T*>(matrices), lengths, pitches, box, steps,
                             CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                             CU_TENSOR_MAP_L2_PROMOTION_NONE,
                             CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    std::abort();
  return map;
}

// The first element of a box. TMA reads zeros outside a matrix, and drops what it would write
// there.
struct Corner {
  int column;
  int row;
  int plane = 0;
};

// One thread starts the copy, and the barrier object is told of the box's bytes.
__device__ inline void load_box(void* to, const CUtensorMap& map, Corner at, Barrier& done) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(to)),
      "l"(&map), "r"(at.column), "r"(at.row), "r"(at.plane), "r"(shared_address(&done))
      : "memory");
}

// The same for the first `blocks` blocks of the cluster, each at the same places of its own.
__device__ inline void multicast_box(void* to, const CUtensorMap& map, Corner at, Barrier& done,
                                     int blocks) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(to)),
      "l"(&map), "r"(at.column), "r"(at.row), "r"(at.plane), "r"(shared_address(&done)),
      "h"(uint16_t((1 << blocks) - 1))
      : "memory");
}

__device__ inline void store_box(const CUtensorMap& map, Corner at, const void* from) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];\n"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(at.column), "r"(at.row), "r"(at.plane), "r"(shared_address(from))
      : "memory");
}

// Until all of the thread's stores but the latest kLeft have read their shared memory.
template <int kLeft>
__device__ void await_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kLeft) : "memory");
}

// ---- wgmma
// A warpgroup is four warps, of which the first has a number that is a multiple of 4. All its
// threads make each of these calls together, and multiply 64 rows by some columns, 16 steps along k
// at a time. Each warp gets 16 of the rows. Its sums[j] are those of columns 8 * j to 8 * j + 7: a
// lane has x and y in row lane / 4, from column lane % 4 * 2 on, and z and w eight rows further
// down.

// For rows of 64 halves that are swizzled as TMA does it. `start` is where the product's first
// element would be without the swizzle. The other fields are the distance between groups of 8 rows,
// and the kind of swizzle.
__device__ inline uint64_t describe(const half* start) {
  return (shared_address(start) & 0x3FFFF) / 16 | uint64_t{1024 / 16} << 32 | uint64_t{1} << 62;
}

// The compiler does not know that a product goes on after its instruction. This keeps it from
// moving any use of the sums across the place of the call.
template <int kCount>
__device__ void pin(float4 (&sums)[kCount]) {
#pragma unroll
  for (int j = 0; j < kCount; ++j)
    asm volatile("" : "+f"(sums[j].x), "+f"(sums[j].y), "+f"(sums[j].z), "+f"(sums[j].w)::"memory");
}

// Before the first product of a group, so that the tensor cores see what is in the registers.
template <int kCount>
__device__ void begin_products(float4 (&sums)[kCount]) {
  pin(sums);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void commit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Until all groups but the latest kLeft are done.
template <int kLeft, int kCount>
__device__ void await_products(float4 (&sums)[kCount]) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kLeft) : "memory");
  pin(sums);
}

#define SUMS_4(i) "+f"(sums[i].x), "+f"(sums[i].y), "+f"(sums[i].z), "+f"(sums[i].w)
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 1), SUMS_4(i + 2), SUMS_4(i + 3)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 4)
#define NAMES_32                                                                          \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, " \
  "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_64                                                                          \
  NAMES_32                                                                                \
  ", "                                                                                    \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, " \
  "%49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define NAMES_128                                                                            \
  NAMES_64                                                                                   \
  ", "                                                                                       \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, "    \
  "%81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, "    \
  "%98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, " \
  "%113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"

// For 64, 128 or 256 columns. `b` has a row for each column. Unless it `adds`, the product
// overwrites the sums.
__device__ inline void start_product(float4 (&sums)[8], uint64_t a, uint64_t b, bool adds) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.b32 adds, %34, 0;\n"
      "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {" NAMES_32
      "}, %32, %33, adds, 1, 1, 0, 0; }"
      : SUMS_32(0)
      : "l"(a), "l"(b), "r"(int{adds})
      : "memory");
}

__device__ inline void start_product(float4 (&sums)[16], uint64_t a, uint64_t b, bool adds) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.b32 adds, %66, 0;\n"
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" NAMES_64
      "}, %64, %65, adds, 1, 1, 0, 0; }"
      : SUMS_32(0), SUMS_32(8)
      : "l"(a), "l"(b), "r"(int{adds})
      : "memory");
}

__device__ inline void start_product(float4 (&sums)[32], uint64_t a, uint64_t b, bool adds) {
  asm volatile(
      "{ .reg .pred adds; setp.ne.b32 adds, %130, 0;\n"
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {" NAMES_128
      "}, %128, %129, adds, 1, 1, 0, 0; }"
      : SUMS_32(0), SUMS_32(8), SUMS_32(16), SUMS_32(24)
      : "l"(a), "l"(b), "r"(int{adds})
      : "memory");
}

// Here a is in registers, as for mma.sync, and `b` has a row for each step along k.
__device__ inline void start_product(float4 (&sums)[8], uint4 a, uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {" NAMES_32
               "}, {%32, %33, %34, %35}, %36, 1, 1, 1, 1;"
               : SUMS_32(0)
               : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(b)
               : "memory");
}
