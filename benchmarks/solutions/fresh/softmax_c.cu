// Keeps the row in registers, 16 values a thread, or 32 for the longest rows.
#include "supplied/block_reduce.cuh"

template <int kEach>
__global__ void __launch_bounds__(1024) softmax_kernel(const float* in, float* out, int columns) {
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  float v[kEach];
  float top = -1e30f;
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
    const int c = j * blockDim.x + threadIdx.x;
    v[j] = c < columns ? in[c] : -1e30f;
    top = fmaxf(top, v[j]);
  }
  top = block_max(top);
  float sum = 0;
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
    v[j] = __expf(v[j] - top);
    sum += v[j];
  }
  const float scale = 1.0f / block_sum(sum);
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
    const int c = j * blockDim.x + threadIdx.x;
    if (c < columns) out[c] = v[j] * scale;
  }
}

void softmax(const float* in, float* out, int rows, int columns) {
  if (columns <= 16384) {
    softmax_kernel<16><<<rows, (columns + 511) / 512 * 32>>>(in, out, columns);
  } else {
    softmax_kernel<32><<<rows, (columns + 1023) / 1024 * 32>>>(in, out, columns);
  }
}
