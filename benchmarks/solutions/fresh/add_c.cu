// A float2 for each thread, in blocks of 384, with a lone last element done apart.
#include <cstddef>

constexpr int kThreads = 384;

__global__ void add_kernel(const float* __restrict__ a, const float* __restrict__ b,
                           float* __restrict__ sum, size_t n) {
  const size_t pair = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (2 * pair + 1 < n) {
    const float2 x = reinterpret_cast<const float2*>(a)[pair];
    const float2 y = reinterpret_cast<const float2*>(b)[pair];
    reinterpret_cast<float2*>(sum)[pair] = make_float2(x.x + y.x, x.y + y.y);
  } else if (2 * pair < n) {
    sum[n - 1] = a[n - 1] + b[n - 1];
  }
}

void add(const float* a, const float* b, float* sum, size_t n) {
  if (n == 0) return;
  const size_t pairs = (n + 1) / 2;
  add_kernel<<<(pairs + kThreads - 1) / kThreads, kThreads>>>(a, b, sum, n);
}
