// Kernels whose atomics pile up on a few addresses, each with a twin that combines them first.
#include "../../corpus/corpus.cuh"

__global__ void dot_by_thread(const float* a, const float* b, float* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, a[i] * b[i]);  // <-
}

__global__ void dot_by_warp(const float* a, const float* b, float* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = a[i] * b[i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void histogram_global(const int* values, int* counts, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[values[i]], 1);  // <-
  }
}

__global__ void histogram_private(const int* values, int* counts, int count) {
  __shared__ int bins[64];
  if (threadIdx.x < 64) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[values[i]], 1);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

// Many blocks for each row.
__global__ void row_sums_by_element(const float* matrix, float* sums, int columns) {
  for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < columns; x += gridDim.x * blockDim.x) {
    atomicAdd(&sums[blockIdx.y], matrix[blockIdx.y * columns + x]);  // <-
  }
}

__global__ void row_sums_by_warp(const float* matrix, float* sums, int columns) {
  float sum = 0;
  for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < columns; x += gridDim.x * blockDim.x)
    sum += matrix[blockIdx.y * columns + x];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&sums[blockIdx.y], sum);
}

__global__ void smallest_hash_by_warp(unsigned* best, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const unsigned hash = __reduce_min_sync(~0U, scrambled(i));
    if (threadIdx.x % 32 == 0) atomicMin(best, hash);  // <-
  }
}

__global__ void smallest_hash_at_end(unsigned* best, int count) {
  unsigned hash = ~0U;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    hash = min(hash, scrambled(i));
  hash = __reduce_min_sync(~0U, hash);
  if (threadIdx.x % 32 == 0) atomicMin(best, hash);
}

int main(int argc, char** argv) {
  Cases cases(argc, argv);
  constexpr int kCount = 1 << 21;
  const auto a = random_reals(kCount);
  const auto b = random_reals(kCount, 1);
  const auto values = random_below(64, kCount);
  const DeviceArray<float> sums(1024);
  const DeviceArray<int> counts(64);
  const auto best = filled<unsigned>(1, [](size_t) { return ~0U; });

  cases.run("dot/slow", [&] { dot_by_thread<<<1024, 256>>>(a.data(), b.data(), sums.data()); });
  cases.run("dot/remedy", [&] { dot_by_warp<<<1024, 256>>>(a.data(), b.data(), sums.data()); });
  cases.run("histogram/slow",
            [&] { histogram_global<<<528, 512>>>(values.data(), counts.data(), kCount); });
  cases.run("histogram/remedy",
            [&] { histogram_private<<<528, 512>>>(values.data(), counts.data(), kCount); });
  cases.run("row_sums/slow",
            [&] { row_sums_by_element<<<dim3(2, 512), 256>>>(a.data(), sums.data(), 2048); });
  cases.run("row_sums/remedy",
            [&] { row_sums_by_warp<<<dim3(2, 512), 256>>>(a.data(), sums.data(), 2048); });
  cases.run("smallest_hash/slow",
            [&] { smallest_hash_by_warp<<<1056, 256>>>(best.data(), 1 << 23); });
  cases.run("smallest_hash/remedy",
            [&] { smallest_hash_at_end<<<1056, 256>>>(best.data(), 1 << 23); });
}
