#include <cstddef>

__global__ void __launch_bounds__(256)
    add_kernel(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ sum,
               unsigned n) {
  const unsigned i = blockIdx.x * 256 + threadIdx.x;
  if (i < n / 4) {
    const float4 p = __ldcs(reinterpret_cast<const float4*>(a) + i);
    const float4 q = __ldcs(reinterpret_cast<const float4*>(b) + i);
    __stcs(reinterpret_cast<float4*>(sum) + i,
           make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w));
  }
  if (i < n % 4) sum[n - 1 - i] = a[n - 1 - i] + b[n - 1 - i];
}

void add(const float* a, const float* b, float* sum, size_t n) {
  if (n) add_kernel<<<n / 1024 + 1, 256>>>(a, b, sum, n);
}
