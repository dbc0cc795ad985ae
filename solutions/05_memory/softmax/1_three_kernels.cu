// expect: slow
// cause: extra-passes
// A kernel for each step. The matrix is too large for L2, so it is read three times from device
// memory, and written three times.
#include "supplied/block_reduce.cuh"

constexpr int kThreads = 256;

__global__ void subtract_largest(const float* in, float* out, int columns) {
  const int start = blockIdx.x * columns;
  float largest = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += kThreads) largest = fmaxf(largest, in[start + i]);
  largest = block_max(largest);
  for (int i = threadIdx.x; i < columns; i += kThreads) out[start + i] = in[start + i] - largest;
}

__global__ void exponentiate(float* values, int columns) {
  float* row = values + blockIdx.x * columns;
  for (int i = threadIdx.x; i < columns; i += kThreads) row[i] = __expf(row[i]);
}

__global__ void divide_by_sum(float* values, int columns) {
  float* row = values + blockIdx.x * columns;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += kThreads) sum += row[i];
  const float scale = 1 / block_sum(sum);
  for (int i = threadIdx.x; i < columns; i += kThreads) row[i] *= scale;
}

void softmax(const float* in, float* out, int rows, int columns) {
  subtract_largest<<<rows, kThreads>>>(in, out, columns);
  exponentiate<<<rows, kThreads>>>(out, columns);
  divide_by_sum<<<rows, kThreads>>>(out, columns);
}
