// expect: passed
// Four floats in one 16-byte load put more bytes in flight for each thread.
#include <cstddef>

constexpr unsigned kThreads = 768;  // by a hair the best on an H100

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t group = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (group < n / 4) {
    const float4 x = reinterpret_cast<const float4*>(a)[group];
    const float4 y = reinterpret_cast<const float4*>(b)[group];
    reinterpret_cast<float4*>(sum)[group] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
  } else if (group == n / 4) {  // one more thread takes the last 0 to 3 elements
    for (size_t i = 4 * group; i < n; ++i) sum[i] = a[i] + b[i];
  }
}

void add(const float* a, const float* b, float* sum, size_t n) {
  add_kernel<<<n / 4 / kThreads + 1, kThreads>>>(a, b, sum, n);
}
