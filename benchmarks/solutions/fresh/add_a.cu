// One element a thread, in blocks of 64.
#include <cstddef>

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  unsigned idx = blockIdx.x * blockDim.x + threadIdx.x;
  if (idx >= n) return;
  sum[idx] = a[idx] + b[idx];
}

void add(const float* a, const float* b, float* sum, size_t n) {
  add_kernel<<<n / 64 + 1, 64>>>(a, b, sum, n);
}
