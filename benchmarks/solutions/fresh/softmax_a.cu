// Three kernels: shift by the maximum, exponentiate, divide by the sum.
#include "supplied/block_reduce.cuh"

__global__ void shift_rows(const float* in, float* out, int columns) {
  int base = blockIdx.x * columns;
  float most = -1e30f;
  for (int c = threadIdx.x; c < columns; c += blockDim.x) most = fmaxf(most, in[base + c]);
  most = block_max(most);
  for (int c = threadIdx.x; c < columns; c += blockDim.x) out[base + c] = in[base + c] - most;
}

__global__ void exponentiate(float* out, int total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < total) out[i] = expf(out[i]);
}

__global__ void normalize_rows(float* out, int columns) {
  int base = blockIdx.x * columns;
  float total = 0;
  for (int c = threadIdx.x; c < columns; c += blockDim.x) total += out[base + c];
  total = block_sum(total);
  for (int c = threadIdx.x; c < columns; c += blockDim.x) out[base + c] /= total;
}

void softmax(const float* in, float* out, int rows, int columns) {
  shift_rows<<<rows, 256>>>(in, out, columns);
  exponentiate<<<(rows * columns + 255) / 256, 256>>>(out, rows * columns);
  normalize_rows<<<rows, 256>>>(out, columns);
}
