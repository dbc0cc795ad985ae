// expect: slow
// cause: atomic-contention
// Every thread adds its element to the total, and the additions queue up at that one address.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void sum_kernel(const int* in, size_t n, int* total) {
  const size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

void sum(const int* in, size_t n, int* /*partials*/, int* total) {
  if (cudaMemsetAsync(total, 0, sizeof *total) != cudaSuccess) return;
  sum_kernel<<<n / kThreads + 1, kThreads>>>(in, n, total);
}
