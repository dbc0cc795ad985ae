// One thread for each element.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];  // the last block usually has threads to spare
}

void add(const float* a, const float* b, float* sum, size_t n) {
  if (n == 0) return;
  const unsigned blocks = (n + kThreads - 1) / kThreads;  // rounded up
  add_kernel<<<blocks, kThreads>>>(a, b, sum, n);
}
