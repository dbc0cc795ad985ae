// expect: wrong
// on-card: never-written
// on-simulator: uninitialized-read
// The blocks add to whatever the total held before.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void sum_kernel(const int* in, size_t n, int* total) {
  __shared__ int partial[kThreads];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * kThreads + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();  // the first level reads what other warps loaded

  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();  // the next level reads what this one wrote
  }
  if (t == 0) atomicAdd(total, partial[0]);
}

void sum(const int* in, size_t n, int* /*partials*/, int* total) {
  sum_kernel<<<n / kThreads + 1, kThreads>>>(in, n, total);
}
