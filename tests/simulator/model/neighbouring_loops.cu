// Loops of asynchronous copies whose waits are in another loop: the one before, or one inside.
#include <cuda_pipeline_primitives.h>

#include "../../../cards/measure/checked.cuh"

constexpr int kBlocks = 16;  // too few to hide a wait
constexpr int kThreads = 64;
constexpr int kCopies = 16;  // by each thread, for one tile
constexpr int kTile = kCopies * kThreads;
constexpr int kTiles = 16;

__device__ void start_copy(float* to, const float* from) {
  __pipeline_memcpy_async(to, from, sizeof(float));
  __pipeline_commit();
}

// The second loop goes on with the first one's index, so it needs no code to set it up.
__global__ void wait_in_the_loop_before(const float* values, float* sums, int awaited) {
  __shared__ float tile[kTile];
  float sum = 0;
#pragma unroll 1
  for (int number = 0; number < kTiles; ++number) {
    const float* from = &values[(blockIdx.x * kTiles + number) * kTile];
    int i = threadIdx.x;
#pragma unroll 1
    do {
      start_copy(&tile[i], &from[i]);
      __pipeline_wait_prior(0);
    } while ((i += kThreads) < awaited);
#pragma unroll 1
    do start_copy(&tile[i], &from[i]);
    while ((i += kThreads) < kTile);
    __pipeline_wait_prior(0);
    sum += tile[i - kThreads];
  }
  sums[blockIdx.x * kThreads + threadIdx.x] = sum;
}

__global__ void wait_in_an_inner_loop(const float* values, float* sums, int uses) {
  __shared__ float tile[kThreads];
  tile[threadIdx.x] = 0;
  float sum = 0;
#pragma unroll 1
  for (int number = 0; number < kTiles * kCopies; ++number) {
#pragma unroll 1
    for (int use = 0; use < uses; ++use) {
      __pipeline_wait_prior(0);
      sum += tile[threadIdx.x];
    }
    start_copy(&tile[threadIdx.x],
               &values[(blockIdx.x * kTiles * kCopies + number) * kThreads + threadIdx.x]);
  }
  __pipeline_wait_prior(0);
  sums[blockIdx.x * kThreads + threadIdx.x] = sum;
}

void launch(void (*kernel)(const float*, float*, int), int argument) {
  DeviceArray<float> values(size_t{kBlocks} * kTiles * kTile);
  DeviceArray<float> sums(size_t{kBlocks} * kThreads);
  kernel<<<kBlocks, kThreads>>>(values.data(), sums.data(), argument);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

int main() {
  launch(wait_in_the_loop_before, 2 * kThreads);
  launch(wait_in_an_inner_loop, 2);
}
