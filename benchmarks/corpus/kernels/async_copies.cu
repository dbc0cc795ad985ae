// A product, a stencil and a reduction that fill shared memory with asynchronous copies.
#include <cuda_pipeline.h>

#include "../corpus.cuh"

// Calls copy(tile, stage) kStages - 1 tiles ahead of use(tile, stage).
template <int kStages, class Copy, class Use>
__device__ void pipeline(int tiles, const Copy& copy, const Use& use) {
  for (int tile = 0; tile < kStages - 1; ++tile) {
    if (tile < tiles) copy(tile, tile);
    __pipeline_commit();
  }
  for (int tile = 0; tile < tiles; ++tile) {
    const int ahead = tile + kStages - 1;
    if (ahead < tiles) copy(ahead, ahead % kStages);
    __pipeline_commit();
    __pipeline_wait_prior(kStages - 1);
    __syncthreads();
    use(tile, tile % kStages);
    __syncthreads();
  }
}

// 256 threads compute 64 x 64 elements, 4 x 4 each.
template <int kStages>
__global__ void product(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ __align__(16) float left[kStages][64][16];
  __shared__ __align__(16) float right[kStages][16][64];
  const int t = threadIdx.x;
  const int row = t / 16 * 4;
  const int column = t % 16 * 4;
  a += blockIdx.y * 64 * depth;
  b += blockIdx.x * 64;
  float sums[4][4] = {};
  const auto copy = [&](int tile, int stage) {
    __pipeline_memcpy_async(&left[stage][t / 4][t % 4 * 4],
                            a + t / 4 * depth + tile * 16 + t % 4 * 4, 16);
    __pipeline_memcpy_async(&right[stage][t / 16][column], b + (tile * 16 + t / 16) * n + column,
                            16);
  };
  const auto use = [&](int, int stage) {
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j)
          sums[i][j] += left[stage][row + i][k] * right[stage][k][column + j];
      }
    }
  };
  pipeline<kStages>(depth / 16, copy, use);
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j)
      c[(blockIdx.y * 64 + row + i) * n + blockIdx.x * 64 + column + j] = sums[i][j];
  }
}

// Reads 8 elements past the last tile.
template <int kStages>
__global__ void stencil(const float* in, float* out, int tiles) {
  __shared__ float window[kStages][256 + 8];
  const int first = blockIdx.x * tiles * 256 + threadIdx.x;
  const auto copy = [&](int tile, int stage) {
    const float* const from = in + first + tile * 256;
    __pipeline_memcpy_async(&window[stage][threadIdx.x], from, 4);
    if (threadIdx.x < 8) __pipeline_memcpy_async(&window[stage][256 + threadIdx.x], from + 256, 4);
  };
  const auto use = [&](int tile, int stage) {
    float sum = 0;
    for (int k = 0; k < 9; ++k) sum += window[stage][threadIdx.x + k];
    out[first + tile * 256] = sum * (1.0F / 9);
  };
  pipeline<kStages>(tiles, copy, use);
}

template <int kStages>
__global__ void sum_of_squares(const float4* in, float* sums, int tiles) {
  __shared__ float4 staged[kStages][256];
  float sum = 0;
  const auto copy = [&](int tile, int stage) {
    __pipeline_memcpy_async(&staged[stage][threadIdx.x],
                            in + (tile * gridDim.x + blockIdx.x) * 256 + threadIdx.x, 16);
  };
  const auto use = [&](int, int stage) {
    const float4 v = staged[stage][threadIdx.x];
    sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  };
  pipeline<kStages>(tiles, copy, use);
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) sums[blockIdx.x * 8 + threadIdx.x / 32] = sum;
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 25;
  const auto in = random_reals(kCount);
  const auto b = random_reals(1024 * 1024, 1);
  const DeviceArray<float> out(kCount / 2);
  const auto* const quads = reinterpret_cast<const float4*>(in.data());

  cases.run("product_1_stage",
            [&] { product<1><<<dim3(16, 16), 256>>>(in.data(), b.data(), out.data(), 1024, 768); });
  cases.run("product_2_stages",
            [&] { product<2><<<dim3(16, 16), 256>>>(in.data(), b.data(), out.data(), 1024, 768); });
  cases.run("product_3_stages",
            [&] { product<3><<<dim3(16, 16), 256>>>(in.data(), b.data(), out.data(), 1024, 768); });
  cases.run("stencil_1_stage", [&] { stencil<1><<<528, 256>>>(in.data(), out.data(), 96); });
  cases.run("stencil_3_stages", [&] { stencil<3><<<528, 256>>>(in.data(), out.data(), 96); });
  cases.run("reduction_1_stage", [&] { sum_of_squares<1><<<264, 256>>>(quads, out.data(), 120); });
  cases.run("reduction_2_stages", [&] { sum_of_squares<2><<<264, 256>>>(quads, out.data(), 120); });
}
