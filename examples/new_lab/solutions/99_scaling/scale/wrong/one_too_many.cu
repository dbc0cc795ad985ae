// expect: wrong
// on-card: stray-write
// on-simulator: out-of-bounds
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void scale_kernel(const float* in, float* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i <= n) out[i] = 3 * in[i];
}

void scale(const float* in, float* out, size_t n) {
  scale_kernel<<<n / kThreads + 1, kThreads>>>(in, out, n);
}
