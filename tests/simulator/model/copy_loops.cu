// One tile's asynchronous copies, started by straight code and by a loop.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

#include "../../../cards/measure/checked.cuh"

constexpr int kBlocks = 16;  // too few to hide a wait
constexpr int kThreads = 64;
constexpr int kCopies = 8;  // by each thread, for one tile
constexpr int kTile = kCopies * kThreads;
constexpr int kTiles = 16;

enum class Wait { after_each_copy, after_the_tile, on_a_barrier_object };

template <int kUnrolled, Wait kWait>
__global__ void sum_tiles(const float* values, float* sums) {
  __shared__ float tile[kTile];
  __shared__ __mbarrier_t barrier;
  if (threadIdx.x == 0) __mbarrier_init(&barrier, kThreads);
  __syncthreads();
  float sum = 0;
#pragma unroll 1
  for (int number = 0; number < kTiles; ++number) {
    const float* from = &values[(blockIdx.x * kTiles + number) * kTile];
#pragma unroll kUnrolled
    for (int copy = 0; copy < kCopies; ++copy) {
      const unsigned i = copy * kThreads + threadIdx.x;
      __pipeline_memcpy_async(&tile[i], &from[i], sizeof(float));
      if (kWait != Wait::after_each_copy) continue;
      __pipeline_commit();
      __pipeline_wait_prior(0);
    }
    if (kWait == Wait::on_a_barrier_object) {
      __pipeline_arrive_on(&barrier);
      const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
      while (!__mbarrier_test_wait(&barrier, token)) continue;
    } else {
      __pipeline_commit();
      __pipeline_wait_prior(0);
      __syncthreads();
    }
    sum += tile[kTile - 1 - threadIdx.x];
    __syncthreads();
  }
  sums[blockIdx.x * kThreads + threadIdx.x] = sum;
}

template <int kUnrolled, Wait kWait>
void launch() {
  DeviceArray<float> values(size_t{kBlocks} * kTiles * kTile);
  DeviceArray<float> sums(size_t{kBlocks} * kThreads);
  sum_tiles<kUnrolled, kWait><<<kBlocks, kThreads>>>(values.data(), sums.data());
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

int main() {
  launch<kCopies, Wait::after_the_tile>();
  launch<1, Wait::after_the_tile>();
  launch<1, Wait::on_a_barrier_object>();
  launch<1, Wait::after_each_copy>();
}
