// expect: slow
// cause: host-calls
// The host waits for each launch before it makes the next, and meanwhile the GPU has nothing to do.
#include "supplied/given.cuh"

constexpr int kThreads = 256;

// A point at an end of the rod counts as its own missing neighbour.
__global__ void spread_kernel(const unsigned* rod, unsigned* next, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) next[i] = spread(rod[max(i - 1, 0)], rod[i], rod[min(i + 1, n - 1)]);
}

__global__ void heat_kernel(const unsigned* spread_rod, const unsigned* heating, unsigned* rod,
                            int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) rod[i] = spread_rod[i] + heating[i];
}

void launches(unsigned* rod, const unsigned* heating, unsigned* scratch, int n, int steps) {
  const int blocks = (n + kThreads - 1) / kThreads;
  for (int step = 0; step < steps; ++step) {
    spread_kernel<<<blocks, kThreads>>>(rod, scratch, n);
    CHECK(cudaDeviceSynchronize());
    heat_kernel<<<blocks, kThreads>>>(scratch, heating, rod, n);
    CHECK(cudaDeviceSynchronize());
  }
}
