// Given code for this lab: the tensor cores' mma.sync, whose fragments lie in known registers. It
// needs compute capability 7.5 or later. The tests use their own copy, so leave it as it is.
//
// All 32 lanes of a warp must make each call together. A tile is an array in shared memory that
// starts at a multiple of 16 bytes, as does each of its rows.
#pragma once

#include <cuda_fp16.h>

// 16 x 8 floats. A lane has x and y in row lane / 4, at columns lane % 4 * 2 and the next. It has z
// and w at the same columns, eight rows further down.
using Sums = float4;

// 16 x 16 halves, for the left of a product.
using Left = uint4;

// 16 x 16 halves, for the right of a product.
struct Right {
  uint4 words;
};

__device__ inline unsigned pack(float first, float second) {
  const half2 both = __floats2half2_rn(first, second);
  return *reinterpret_cast<const unsigned*>(&both);
}

// Two Sums that lie side by side. Each lane has just the elements that it needs, so nothing moves.
__device__ inline Left to_left(const Sums& first, const Sums& second) {
  return {pack(first.x, first.y), pack(first.z, first.w), pack(second.x, second.y),
          pack(second.z, second.w)};
}

// Four matrices of 8 x 8. Each lane names one of their rows, and gets two halves of each.
template <bool kTransposes>
__device__ uint4 load_matrices(const half* row) {
  const unsigned address = __cvta_generic_to_shared(row);
  uint4 four;
  if constexpr (kTransposes) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(four.x), "=r"(four.y), "=r"(four.z), "=r"(four.w)
                 : "r"(address)
                 : "memory");
  }
  return four;
}

// Each of these three reads the 16 x 16 halves from tile[row][column] on.
template <int kWidth>
__device__ Left load_left(const half (*tile)[kWidth], int row, int column) {
  return load_matrices<false>(&tile[row + threadIdx.x % 16][column + threadIdx.x % 32 / 16 * 8]);
}

template <int kWidth>
__device__ Right load_right(const half (*tile)[kWidth], int row, int column) {
  return {load_matrices<true>(&tile[row + threadIdx.x % 16][column + threadIdx.x % 32 / 16 * 8])};
}

template <int kWidth>
__device__ Right load_right_transposed(const half (*tile)[kWidth], int row, int column) {
  const int lane = threadIdx.x % 32;
  return {load_matrices<false>(&tile[row + lane / 16 * 8 + lane % 8][column + lane / 8 % 2 * 8])};
}

__device__ inline void multiply_add(Sums& sums, Left a, unsigned b_low, unsigned b_high) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b_low), "r"(b_high));
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, "
      "%2, %3};\n"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, "
      "%2, %3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b_low), "r"(b_high));
#endif
}

// Adds a times b to two Sums that lie side by side.
__device__ inline void multiply_add(Sums& first, Sums& second, Left a, Right b) {
  multiply_add(first, a, b.words.x, b.words.y);
  multiply_add(second, a, b.words.z, b.words.w);
}

// Over the four lanes that hold one row of some Sums.
__device__ inline float largest_of_row(float own) {
  own = fmaxf(own, __shfl_xor_sync(0xffffffff, own, 1));
  return fmaxf(own, __shfl_xor_sync(0xffffffff, own, 2));
}

__device__ inline float sum_of_row(float own) {
  own += __shfl_xor_sync(0xffffffff, own, 1);
  return own + __shfl_xor_sync(0xffffffff, own, 2);
}
