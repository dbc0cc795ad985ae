// One block of 512 for each row, which it reads three times.
#include "supplied/block_reduce.cuh"

constexpr int kThreads = 512;

__global__ void softmax_kernel(const float* in, float* out, int columns) {
  const float* x = in + size_t{blockIdx.x} * columns;
  float* y = out + size_t{blockIdx.x} * columns;
  float top = -1000.0f;
  for (int i = threadIdx.x; i < columns; i += kThreads) top = fmaxf(top, x[i]);
  top = block_max(top);
  float sum = 0.0f;
  for (int i = threadIdx.x; i < columns; i += kThreads) sum += __expf(x[i] - top);
  const float scale = 1.0f / block_sum(sum);
  for (int i = threadIdx.x; i < columns; i += kThreads) y[i] = __expf(x[i] - top) * scale;
}

void softmax(const float* in, float* out, int rows, int columns) {
  softmax_kernel<<<rows, kThreads>>>(in, out, columns);
}
