// expect: passed
// 16-byte loads and stores, and fewer values in each thread unless the row is very long.
#include "supplied/block_reduce.cuh"

template <int kWidth>
struct alignas(4 * kWidth) Vector {
  float values[kWidth];
};

// `length` counts vectors.
template <int kWidth, int kVectors>
__global__ void __launch_bounds__(1024)
    softmax_kernel(const Vector<kWidth>* in, Vector<kWidth>* out, int length) {
  const int start = blockIdx.x * length;
  Vector<kWidth> own[kVectors];
#pragma unroll
  for (int v = 0; v < kVectors; ++v) {
    const int i = v * blockDim.x + threadIdx.x;
    for (float& value : own[v].values) value = -INFINITY;
    if (i < length) own[v] = in[start + i];
  }
  const auto for_each_value = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < kVectors * kWidth; ++i) visit(own[i / kWidth].values[i % kWidth]);
  };

  float largest = -INFINITY;
  for_each_value([&](float value) { largest = fmaxf(largest, value); });
  largest = block_max(largest);
  float sum = 0;
  for_each_value([&](float& value) { sum += value = __expf(value - largest); });
  const float scale = 1 / block_sum(sum);
  for_each_value([&](float& value) { value *= scale; });
#pragma unroll
  for (int v = 0; v < kVectors; ++v) {
    const int i = v * blockDim.x + threadIdx.x;
    if (i < length) out[start + i] = own[v];
  }
}

template <int kWidth, int kVectors>
void launch(const float* in, float* out, int rows, int columns) {
  const int length = columns / kWidth;
  const int warps = (length + 32 * kVectors - 1) / (32 * kVectors);
  softmax_kernel<kWidth, kVectors><<<rows, 32 * warps>>>(
      reinterpret_cast<const Vector<kWidth>*>(in), reinterpret_cast<Vector<kWidth>*>(out), length);
}

void softmax(const float* in, float* out, int rows, int columns) {
  if (columns % 4 != 0) return launch<1, 32>(in, out, rows, columns);
  if (columns > 8192) return launch<4, 8>(in, out, rows, columns);
  launch<4, 4>(in, out, rows, columns);
}
