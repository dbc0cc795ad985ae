// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// An atomic gives each element a place of its own, but in whatever order the threads arrive.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void keep_positive(const int* in, size_t n, int* out, int* count) {
  const size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < n && in[i] > 0) out[atomicAdd(count, 1)] = in[i];
}

void compact(const int* in, size_t n, int* out, int* count, int* /*scratch*/) {
  cudaMemsetAsync(count, 0, sizeof(int));
  keep_positive<<<n / kThreads + 1, kThreads>>>(in, n, out, count);
}
