// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// If a whole row is far below 0, every exponential becomes 0, and so does their sum.
#include "supplied/block_reduce.cuh"

constexpr int kValues = 32;  // in each thread, so that 1,024 threads hold the longest row

__global__ void __launch_bounds__(1024) softmax_kernel(const float* in, float* out, int columns) {
  const int start = blockIdx.x * columns;
  float own[kValues];
  float largest = 0;
#pragma unroll
  for (int v = 0; v < kValues; ++v) {
    const int i = v * blockDim.x + threadIdx.x;
    own[v] = i < columns ? in[start + i] : -INFINITY;  // whose exponential is 0
    largest = fmaxf(largest, own[v]);
  }
  largest = block_max(largest);

  float sum = 0;
  for (float& value : own) {
    value = __expf(value - largest);
    sum += value;
  }
  const float scale = 1 / block_sum(sum);
#pragma unroll
  for (int v = 0; v < kValues; ++v) {
    const int i = v * blockDim.x + threadIdx.x;
    if (i < columns) out[start + i] = own[v] * scale;
  }
}

void softmax(const float* in, float* out, int rows, int columns) {
  const int warps = (columns + 32 * kValues - 1) / (32 * kValues);
  softmax_kernel<<<rows, 32 * warps>>>(in, out, columns);
}
