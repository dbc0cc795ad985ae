// expect: slow
// cause: no-overlap
// Copy in, compute, copy out. Two of the three engines idle at every moment.
#include "supplied/given.cuh"

constexpr int kThreads = 256;

__global__ void hash_kernel(unsigned* values, int count) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) values[i] = hash(values[i]);
}

void pipeline(const unsigned* in, unsigned* out, int n, unsigned* on_gpu) {
  if (n == 0) return;
  CHECK(cudaMemcpy(on_gpu, in, n * sizeof(unsigned), cudaMemcpyHostToDevice));
  hash_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(on_gpu, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(out, on_gpu, n * sizeof(unsigned), cudaMemcpyDeviceToHost));
}
