// expect: wrong
// on-card: stray-write
// on-simulator: out-of-bounds
// The last block's spare threads run past the end.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void add_kernel(const float* a, const float* b, float* sum) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  sum[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* sum, size_t n) {
  if (n == 0) return;
  const unsigned blocks = (n + kThreads - 1) / kThreads;  // rounded up
  add_kernel<<<blocks, kThreads>>>(a, b, sum);
}
