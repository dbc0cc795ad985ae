// The tensor cores' instructions, and the copies that feed them.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include "../../../../cards/measure/checked.cuh"
#include "digests.cuh"
#include "operands.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kWarps = 16;
constexpr int kTileWords = 2048;  // of each operand, for each warp
constexpr int kStride = 48;       // in elements

// Later warps' values spread over more powers of two, and the last two have edge values.
template <class T>
DeviceArray<T> random_tiles(unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(kWarps * kTileWords * 4 / sizeof(T));
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t warp = i * kWarps / values.size();
    const int exponent = -63 - int(random() % (1 + 2 * warp));
    const double value = std::ldexp(double(int64_t(random())), exponent);
    if constexpr (std::is_integral_v<T>) {
      values[i] = T(random());
    } else if constexpr (std::is_same_v<T, double>) {
      values[i] = value;
    } else {
      values[i] =
          T(warp >= kWarps - 2 && random() % 24 == 0 ? edge(random() % kEdges).f : float(value));
    }
  }
  return DeviceArray<T>(values);
}

template <class T>
__device__ T* tile_of(T* all) {
  return all + blockIdx.x * kTileWords * 4 / sizeof(T);
}

template <class Input, class Sum>
void add_product(Digests& digests, const char* name,
                 void (*kernel)(const Input*, const Input*, const Sum*, Sum*)) {
  const DeviceArray<uint32_t> d(kWarps * kTileWords);
  kernel<<<kWarps, 32>>>(random_tiles<Input>(1).data(), random_tiles<Input>(2).data(),
                         random_tiles<Sum>(3).data(), reinterpret_cast<Sum*>(d.data()));
  digests.add(name, d.read());
}

template <int kM, int kN, int kK, class Element, class LayoutA, class LayoutB, class Input,
          class Sum>
__global__ void by_fragments(const Input* a, const Input* b, const Sum* c, Sum* d) {
  __shared__ __align__(32) Input staged[32 * kStride];
  for (int i = threadIdx.x; i < min(32 * kStride, int(kTileWords * 4 / sizeof(Input))); i += 32)
    staged[i] = tile_of(b)[i];
  __syncwarp();
  wmma::fragment<wmma::matrix_a, kM, kN, kK, Element, LayoutA> left;
  wmma::fragment<wmma::matrix_b, kM, kN, kK, Element, LayoutB> right;
  wmma::fragment<wmma::accumulator, kM, kN, kK, Sum> sums;
  constexpr bool kByRows = std::is_same_v<LayoutA, wmma::row_major>;
  wmma::load_matrix_sync(left, tile_of(a), kStride);
  wmma::load_matrix_sync(right, staged, kStride);
  wmma::load_matrix_sync(sums, tile_of(c), 32, kByRows ? wmma::mem_row_major : wmma::mem_col_major);
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(tile_of(d), sums, 32,
                          kByRows ? wmma::mem_row_major : wmma::mem_col_major);
}

// NVIDIA does not say which lane has which element, but programs rely on it for this shape.
__global__ void fragment_layout(const half* a, const half* b, const float* c, float* d) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::load_matrix_sync(left, tile_of(a), 16);
  wmma::load_matrix_sync(right, tile_of(b), 16);
  wmma::load_matrix_sync(sums, tile_of(c), 16, wmma::mem_row_major);
  for (int i = 0; i < 8; ++i) {
    tile_of(d)[32 * i + threadIdx.x] = left.x[i];
    tile_of(d)[32 * (8 + i) + threadIdx.x] = right.x[i];
    tile_of(d)[32 * (16 + i) + threadIdx.x] = sums.x[i];
  }
}

// The instruction's text names D and C as %0 to %3, A as %4 to %7, and B as %8 and %9.
#define BY_REGISTERS(name, Input, Sum, text)                                    \
  __global__ void name(const Input* a, const Input* b, const Sum* c, Sum* d) {  \
    const uint4 x = reinterpret_cast<const uint4*>(tile_of(a))[threadIdx.x];    \
    const uint2 y = reinterpret_cast<const uint2*>(tile_of(b))[threadIdx.x];    \
    uint4 z = reinterpret_cast<const uint4*>(tile_of(c))[threadIdx.x];          \
    asm volatile("mma.sync.aligned." text                                       \
                 : "+r"(z.x), "+r"(z.y), "+r"(z.z), "+r"(z.w)                   \
                 : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "r"(y.x), "r"(y.y)); \
    reinterpret_cast<uint4*>(tile_of(d))[threadIdx.x] = z;                      \
  }
#define WHOLE " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
#define HALF_DEEP " {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
BY_REGISTERS(mma_f16, half, float, "m16n8k16.row.col.f32.f16.f16.f32" WHOLE)
BY_REGISTERS(mma_f16_k8, half, float, "m16n8k8.row.col.f32.f16.f16.f32" HALF_DEEP)
BY_REGISTERS(mma_f16_sums, half, half,
             "m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%4, %5, %6, %7}, {%8, %9}, {%2, %3};")
BY_REGISTERS(mma_bf16, nv_bfloat16, float, "m16n8k16.row.col.f32.bf16.bf16.f32" WHOLE)
BY_REGISTERS(mma_tf32, float, float, "m16n8k8.row.col.f32.tf32.tf32.f32" WHOLE)
BY_REGISTERS(mma_tf32_k4, float, float, "m16n8k4.row.col.f32.tf32.tf32.f32" HALF_DEEP)
BY_REGISTERS(mma_bytes, char, int, "m16n8k32.row.col.s32.s8.u8.s32" WHOLE)
BY_REGISTERS(mma_saturating, char, int, "m16n8k16.row.col.satfinite.s32.u8.s8.s32" HALF_DEEP)

__global__ void tile_copies(const int* a, const int* b, const int* /*c*/, int* d) {
  __shared__ uint4 rows[3][32];
  const auto row = [&](int tile, int which) {
    return static_cast<unsigned>(__cvta_generic_to_shared(&rows[tile][which % 32]));
  };
  const int lane = threadIdx.x;
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(row(0, lane)),
               "l"(tile_of(a) + 4 * lane));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(row(1, lane)),
               "l"(tile_of(b) + 4 * lane), "r"(lane % 17));
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncwarp();
  uint4 x, y;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w)
               : "r"(row(0, 5 * lane)));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(y.x), "=r"(y.y)
               : "r"(row(1, 3 * lane)));
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1 + 16];"
               : "=r"(y.z)
               : "r"(row(1, lane)));
  asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                   row(2, 7 * lane)),
               "r"(x.x), "r"(y.x), "r"(y.y), "r"(y.z)
               : "memory");
  __syncwarp();
  reinterpret_cast<uint4*>(tile_of(d))[lane] = x;
  reinterpret_cast<uint4*>(tile_of(d))[32 + lane] = rows[2][lane];
}

int main(int argc, char** argv) {
  using Rows = wmma::row_major;
  using Columns = wmma::col_major;
  using Tf32 = wmma::precision::tf32;
  Digests digests(argc, argv);
#define ADD(...) add_product(digests, #__VA_ARGS__, __VA_ARGS__)
  ADD(mma_f16);
  ADD(mma_f16_k8);
  ADD(mma_f16_sums);
  ADD(mma_bf16);
  ADD(mma_tf32);
  ADD(mma_tf32_k4);
  ADD(mma_bytes);
  ADD(mma_saturating);
  ADD(tile_copies);
  ADD(fragment_layout);
  ADD(by_fragments<16, 16, 16, half, Rows, Columns, half, float>);
  ADD(by_fragments<16, 16, 16, half, Columns, Rows, half, half>);
  ADD(by_fragments<32, 8, 16, half, Rows, Rows, half, float>);
  ADD(by_fragments<8, 32, 16, half, Columns, Columns, half, float>);
  ADD(by_fragments<16, 16, 16, nv_bfloat16, Columns, Rows, nv_bfloat16, float>);
  ADD(by_fragments<8, 32, 16, nv_bfloat16, Rows, Columns, nv_bfloat16, float>);
  ADD(by_fragments<16, 16, 8, Tf32, Rows, Rows, float, float>);
  ADD(by_fragments<16, 16, 16, signed char, Columns, Columns, signed char, int>);
  ADD(by_fragments<32, 8, 16, unsigned char, Rows, Rows, unsigned char, int>);
  ADD(by_fragments<8, 8, 4, double, Rows, Columns, double, double>);
}
