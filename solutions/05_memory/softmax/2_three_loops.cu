// expect: slow
// cause: extra-passes
// One kernel, which writes once. It still reads its row three times, and the caches cannot keep the
// long rows of all the resident blocks.
#include "supplied/block_reduce.cuh"

constexpr int kThreads = 256;

__global__ void softmax_kernel(const float* in, float* out, int columns) {
  const int start = blockIdx.x * columns;
  float largest = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += kThreads) largest = fmaxf(largest, in[start + i]);
  largest = block_max(largest);

  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += kThreads) sum += __expf(in[start + i] - largest);
  const float scale = 1 / block_sum(sum);
  for (int i = threadIdx.x; i < columns; i += kThreads)
    out[start + i] = __expf(in[start + i] - largest) * scale;
}

void softmax(const float* in, float* out, int rows, int columns) {
  softmax_kernel<<<rows, kThreads>>>(in, out, columns);
}
