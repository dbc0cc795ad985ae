// expect: slow
// cause: extra-copies
// The rod stays on the GPU, but is still copied back after every step, although only the last copy
// is ever read.
#include <utility>

#include "supplied/given.cuh"

constexpr int kThreads = 256;

// A point at an end of the rod counts as its own missing neighbour.
__global__ void spread_kernel(const unsigned* rod, unsigned* next, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) next[i] = spread(rod[max(i - 1, 0)], rod[i], rod[min(i + 1, n - 1)]);
}

void transfer(const unsigned* in, unsigned* out, int n, int steps) {
  if (n == 0) return;
  const size_t bytes = n * sizeof(unsigned);
  unsigned* rod = nullptr;
  unsigned* next = nullptr;
  CHECK(cudaMalloc(&rod, bytes));
  CHECK(cudaMalloc(&next, bytes));
  CHECK(cudaMemcpy(rod, in, bytes, cudaMemcpyHostToDevice));
  for (int step = 0; step < steps; ++step) {
    spread_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(rod, next, n);
    CHECK(cudaGetLastError());  // a launch returns no status of its own
    std::swap(rod, next);
    if (step < steps - 1) CHECK(cudaMemcpy(out, rod, bytes, cudaMemcpyDeviceToHost));
  }
  CHECK(cudaMemcpy(out, rod, bytes, cudaMemcpyDeviceToHost));  // this waits for the launches
  CHECK(cudaFree(rod));
  CHECK(cudaFree(next));
}
