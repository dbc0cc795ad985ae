// expect: slow
// cause: extra-copies
// Each step is a function from host array to host array, as a first port of CPU code often is. So
// the rod crosses the link to the host twice in every step.
#include "supplied/given.cuh"

constexpr int kThreads = 256;

// A point at an end of the rod counts as its own missing neighbour.
__global__ void spread_kernel(const unsigned* rod, unsigned* next, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) next[i] = spread(rod[max(i - 1, 0)], rod[i], rod[min(i + 1, n - 1)]);
}

void run_steps(const unsigned* in, unsigned* out, int n, unsigned* rod, unsigned* next, int steps) {
  const size_t bytes = n * sizeof(unsigned);
  CHECK(cudaMemcpy(rod, in, bytes, cudaMemcpyHostToDevice));
  if (steps == 0) CHECK(cudaMemcpy(out, rod, bytes, cudaMemcpyDeviceToHost));
  for (int step = 0; step < steps; ++step) {
    if (step > 0) CHECK(cudaMemcpy(rod, out, bytes, cudaMemcpyHostToDevice));
    spread_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(rod, next, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out, next, bytes, cudaMemcpyDeviceToHost));
  }
}

void transfer(const unsigned* in, unsigned* out, int n, int steps) {
  if (n == 0) return;
  unsigned* rod = nullptr;
  unsigned* next = nullptr;
  CHECK(cudaMalloc(&rod, n * sizeof(unsigned)));
  CHECK(cudaMalloc(&next, n * sizeof(unsigned)));
  run_steps(in, out, n, rod, next, steps);
  CHECK(cudaFree(rod));
  CHECK(cudaFree(next));
}
