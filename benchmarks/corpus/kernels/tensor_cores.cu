// Products of halves on the tensor cores: a by rows, b by columns, c by rows.
#include <cuda_fp16.h>
#include <mma.h>

#include "../corpus.cuh"

namespace wmma = nvcuda::wmma;

using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major>;
using Sum = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// Blocks have 2 x 2 warps, and a warp has kTiles x kTiles tiles of 16 x 16.
constexpr int kThreads = 128;
constexpr int kDepth = 64;

template <int kTiles>
struct WmmaSums {
  Sum sums[kTiles][kTiles];

  __device__ WmmaSums() {
    for (int i = 0; i < kTiles; ++i) {
      for (int j = 0; j < kTiles; ++j) wmma::fill_fragment(sums[i][j], 0);
    }
  }

  __device__ void add(const __half* a, const __half* b, int pitch) {
    Left left[kTiles];
    for (int i = 0; i < kTiles; ++i) wmma::load_matrix_sync(left[i], a + 16 * i * pitch, pitch);
    for (int j = 0; j < kTiles; ++j) {
      Right right;
      wmma::load_matrix_sync(right, b + 16 * j * pitch, pitch);
      for (int i = 0; i < kTiles; ++i) wmma::mma_sync(sums[i][j], left[i], right, sums[i][j]);
    }
  }

  __device__ void store(float* c, int n) const {
    for (int i = 0; i < kTiles; ++i) {
      for (int j = 0; j < kTiles; ++j) {
        wmma::store_matrix_sync(c + 16 * (i * n + j), sums[i][j], n, wmma::mem_row_major);
      }
    }
  }
};

__device__ unsigned pair_at(const __half* at) { return *reinterpret_cast<const unsigned*>(at); }

template <int kTiles>
struct MmaSums {
  float sums[kTiles][2 * kTiles][4] = {};

  __device__ void add(const __half* a, const __half* b, int pitch) {
    const int mine = threadIdx.x % 32 / 4 * pitch + threadIdx.x % 4 * 2;
    for (int i = 0; i < kTiles; ++i) {
      for (int j = 0; j < 2 * kTiles; ++j) {
        const __half* const p = a + 16 * i * pitch + mine;
        const __half* const q = b + 8 * j * pitch + mine;
        float* const sum = sums[i][j];
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(pair_at(p)), "r"(pair_at(p + 8 * pitch)), "r"(pair_at(p + 8)),
              "r"(pair_at(p + 8 * pitch + 8)), "r"(pair_at(q)), "r"(pair_at(q + 8)));
      }
    }
  }

  __device__ void store(float* c, int n) const {
    const int mine = threadIdx.x % 32 / 4 * n + threadIdx.x % 4 * 2;
    for (int i = 0; i < kTiles; ++i) {
      for (int j = 0; j < 2 * kTiles; ++j) {
        float* const at = c + 16 * i * n + 8 * j + mine;
        *reinterpret_cast<float2*>(at) = {sums[i][j][0], sums[i][j][1]};
        *reinterpret_cast<float2*>(at + 8 * n) = {sums[i][j][2], sums[i][j][3]};
      }
    }
  }
};

template <template <int> class Sums, int kTiles>
__global__ void from_global(const __half* a, const __half* b, float* c, int n) {
  const int row = (2 * blockIdx.y + threadIdx.x / 64) * 16 * kTiles;
  const int column = (2 * blockIdx.x + threadIdx.x / 32 % 2) * 16 * kTiles;
  Sums<kTiles> sums;
  for (int k = 0; k < n; k += 16) sums.add(a + row * n + k, b + column * n + k, n);
  sums.store(c + row * n + column, n);
}

template <template <int> class Sums, int kTiles, int kPadding>
__global__ void from_shared(const __half* a, const __half* b, float* c, int n) {
  constexpr int kSide = 32 * kTiles;
  constexpr int kPitch = kDepth + kPadding;
  __shared__ __align__(32) __half left[kSide][kPitch];
  __shared__ __align__(32) __half right[kSide][kPitch];
  const int row = threadIdx.x / 64 * 16 * kTiles;
  const int column = threadIdx.x / 32 % 2 * 16 * kTiles;
  a += blockIdx.y * kSide * n;
  b += blockIdx.x * kSide * n;
  Sums<kTiles> sums;
  for (int first = 0; first < n; first += kDepth) {
    for (int pass = 0; pass < kSide; pass += kThreads / 8) {
      const int y = pass + threadIdx.x / 8;
      const int x = threadIdx.x % 8 * 8;
      *reinterpret_cast<uint4*>(&left[y][x]) =
          *reinterpret_cast<const uint4*>(a + y * n + first + x);
      *reinterpret_cast<uint4*>(&right[y][x]) =
          *reinterpret_cast<const uint4*>(b + y * n + first + x);
    }
    __syncthreads();
    for (int k = 0; k < kDepth; k += 16) sums.add(&left[row][k], &right[column][k], kPitch);
    __syncthreads();
  }
  sums.store(c + (blockIdx.y * kSide + row) * n + blockIdx.x * kSide + column, n);
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kLargest = 2048;
  const auto a = random_reals<__half>(kLargest * kLargest);
  const auto b = random_reals<__half>(kLargest * kLargest, 1);
  const DeviceArray<float> c(kLargest * kLargest);
  const auto run = [&](const char* name, auto kernel, int side, int n) {
    cases.run(name, [&] {
      kernel<<<dim3(n / side, n / side), kThreads>>>(a.data(), b.data(), c.data(), n);
    });
  };

  run("wmma_global_32", from_global<WmmaSums, 1>, 32, 1024);
  run("wmma_global_128", from_global<WmmaSums, 4>, 128, 2048);
  run("wmma_shared_64", from_shared<WmmaSums, 2, 0>, 64, 1536);
  run("wmma_shared_64_padded", from_shared<WmmaSums, 2, 8>, 64, 1536);
  run("wmma_shared_128_padded", from_shared<WmmaSums, 4, 8>, 128, 2048);
  run("mma_global_64", from_global<MmaSums, 2>, 64, 1024);
  run("mma_shared_64", from_shared<MmaSums, 2, 0>, 64, 1024);
  run("mma_shared_128_padded", from_shared<MmaSums, 4, 8>, 128, 2048);
}
