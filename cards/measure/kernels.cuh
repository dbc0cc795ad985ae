// The micro-benchmarks behind a card's file. Only one thing limits each.
#pragma once

#include <mma.h>

__global__ void nothing() {}

__global__ void count_cycles(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

enum class Step {
  fp32,
  fp64,
  logic,
  multiply,
  special,
  conversion,
  shared,
  shuffle,
  barrier,
  load,
  load_past_l1,
  constant,
  constant_miss,
  atomic,
  float_atomic,
  shared_float_atomic,
};

constexpr int kSteps = 4096;
constexpr int kZeros = 1024;

constexpr int kConstants = 8 * kZeros;

__constant__ unsigned constant_zeros[kConstants];

// A chain of steps, each of which needs the one before. A warp's lanes use words that are `spread`
// apart, and each load moves on by `stride` words.
template <Step kStep>
__global__ void chain(unsigned* zeros, unsigned spread, unsigned stride) {
  __shared__ unsigned shared_zeros[kZeros];
  for (unsigned i = threadIdx.x; i < kZeros; i += blockDim.x) shared_zeros[i] = i * stride;
  __syncthreads();
  unsigned x = threadIdx.x % 32 * spread;
  float f = threadIdx.x;
  double d = threadIdx.x;
#pragma unroll 64
  for (int i = 0; i < kSteps; ++i) {
    if (kStep == Step::fp32) f = fmaf(f, f, 0.5F);
    if (kStep == Step::fp64) d = fma(d, d, 0.5);
    if (kStep == Step::logic) x = __funnelshift_l(x, stride, x);
    if (kStep == Step::multiply) x = x * x + stride;
    if (kStep == Step::special) asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(f));
    if (kStep == Step::conversion) x = __float2uint_rz(__uint_as_float(x));
    if (kStep == Step::shared) x += shared_zeros[x];
    if (kStep == Step::shuffle) x = __shfl_xor_sync(~0U, x, 1);
    if (kStep == Step::barrier) __syncthreads();
    if (kStep == Step::load) x += zeros[x] + stride;
    if (kStep == Step::load_past_l1) x += __ldcg(zeros + x + i % 64 * 32) + stride;
    if (kStep == Step::constant) x += constant_zeros[x];
    if (kStep == Step::constant_miss)
      x = (x + constant_zeros[x] + 32 * spread + threadIdx.x / 32 * 1024 + blockIdx.x * 512) %
          kConstants;
    if (kStep == Step::float_atomic && threadIdx.x % 32 == 0)
      atomicAdd(reinterpret_cast<float*>(zeros), 0.0F);
    if (kStep == Step::shared_float_atomic)
      atomicAdd(reinterpret_cast<float*>(shared_zeros) + threadIdx.x / 128, 1.0F);
    if (kStep == Step::atomic && threadIdx.x % 32 == 0) atomicAdd(zeros, stride);
  }
  if (x == ~stride || f == -1 || d == -1) *zeros = 0;  // keeps the chain
}

constexpr int kTileSide = 16;
constexpr int kTileProducts = 4;  // that do not need each other

__global__ void multiply_tiles(unsigned* zeros) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, kTileSide, kTileSide, kTileSide, half, row_major> a;
  fragment<matrix_b, kTileSide, kTileSide, kTileSide, half, col_major> b;
  fragment<accumulator, kTileSide, kTileSide, kTileSide, float> sums[kTileProducts];
  fill_fragment(a, static_cast<half>(threadIdx.x));
  fill_fragment(b, static_cast<half>(blockIdx.x));
  for (int i = 0; i < kTileProducts; ++i) fill_fragment(sums[i], i);
  for (int step = 0; step < kSteps / kTileProducts; ++step) {
    for (auto& sum : sums) mma_sync(sum, a, b, sum);
  }
  for (auto& sum : sums) {
    for (const float element : sum.x) {
      if (element == -1) *zeros = 0;  // keeps the products
    }
  }
}

__global__ void copy(const uint4* in, uint4* out) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

constexpr unsigned kLoadsInFlight = 8;  // in each thread
constexpr unsigned kVectorsInLine = 128 / sizeof(uint4);

// Reads one line after another, and starts again after `lines`. The lines of a block must divide
// that.
__global__ void read_lines(uint4* zeros, unsigned lines) {
  const unsigned lines_in_block = blockDim.x / kVectorsInLine * kLoadsInFlight;
  const unsigned first = blockIdx.x % (lines / lines_in_block) * lines_in_block;
  unsigned all = 0;
#pragma unroll
  for (unsigned i = 0; i < kLoadsInFlight; ++i) {
    const unsigned own = i * blockDim.x + threadIdx.x;
    const uint4 value = __ldcg(zeros + first * kVectorsInLine + own);
    all |= value.x | value.y | value.z | value.w;
  }
  if (all != 0) zeros->x = 0;  // keeps the loads
}

enum class Access { load, store, atomic };

// Each group of lanes uses one of `lines`, a power of two, at random. Its lanes' pieces are `gap`
// pieces apart.
template <Access kAccess, class Piece>
__global__ void scatter(Piece* zeros, unsigned lines, unsigned group_bits, unsigned gap) {
  unsigned all = 0;
#pragma unroll
  for (unsigned i = 0; i < kLoadsInFlight; ++i) {
    const unsigned own = (blockIdx.x * kLoadsInFlight + i) * blockDim.x + threadIdx.x;
    unsigned line = (own >> group_bits) * 0x9e3779b1;
    line = (line ^ line >> 15) * 0x85ebca6b;
    Piece* const piece = zeros + ((line ^ line >> 13) & (lines - 1)) * (128 / sizeof(Piece)) +
                         (own & ((1 << group_bits) - 1)) * gap;
    if constexpr (kAccess == Access::load) all |= __ldcg(piece);
    if constexpr (kAccess == Access::store) *piece = {};
    if constexpr (kAccess == Access::atomic) atomicAdd(piece, lines >> 31);
  }
  if (all != 0) *zeros = {};  // keeps the loads
}

// One block's lanes each read a word of another line, so that its SM soon waits for all it can.
__global__ void miss_lines(unsigned* zeros, unsigned lines) {
  unsigned all = 0;
  for (unsigned first = threadIdx.x; first < lines; first += kLoadsInFlight * blockDim.x) {
#pragma unroll
    for (unsigned i = 0; i < kLoadsInFlight; ++i) all |= zeros[(first + i * blockDim.x) * 32];
  }
  if (all != 0) *zeros = 0;  // keeps the loads
}
