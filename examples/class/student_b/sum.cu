// atomicAdd does it all, so there is no need for partials.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void sum_kernel(const int* in, size_t n, int* total) {
  const size_t index = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (index < n) atomicAdd(total, in[index]);
}

void sum(const int* in, size_t n, int* partials, int* total) {
  cudaMemset(total, 0, sizeof(int));
  sum_kernel<<<n / kThreads + 1, kThreads>>>(in, n, total);
}
