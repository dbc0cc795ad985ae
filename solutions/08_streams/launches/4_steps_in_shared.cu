// expect: passed
// A block makes 64 steps in shared memory before it stores anything. Its outermost points go wrong,
// one more in each step, so it starts with 64 spare points at each end and stores only the rest.
#include <algorithm>
#include <utility>

#include "supplied/given.cuh"

constexpr int kThreads = 256;
constexpr int kMostSteps = 64;
constexpr int kStored = kThreads - 2 * kMostSteps;  // by each block

__global__ void steps_kernel(const unsigned* rod, const unsigned* heating, unsigned* next, int n,
                             int steps) {
  __shared__ unsigned points[2][kThreads];  // for even steps, and for odd ones
  const int t = threadIdx.x;
  const int i = blockIdx.x * kStored - kMostSteps + t;
  const bool exists = i >= 0 && i < n;
  const int left = t > 0 && i > 0 ? t - 1 : t;
  const int right = t < kThreads - 1 && i < n - 1 ? t + 1 : t;
  const unsigned added = exists ? heating[i] : 0;
  unsigned own = exists ? rod[i] : 0;
  for (int step = 0; step < steps; ++step) {
    points[step % 2][t] = own;
    __syncthreads();  // one is enough, since the next step writes the other array
    own = spread(points[step % 2][left], own, points[step % 2][right]) + added;
  }
  if (exists && t >= kMostSteps && t < kMostSteps + kStored) next[i] = own;
}

void launches(unsigned* rod, const unsigned* heating, unsigned* scratch, int n, int steps) {
  // An even number of launches leaves the result in `rod`.
  for (int launch = 0; steps > 0 || launch % 2 != 0; ++launch) {
    const int now = std::min(steps, kMostSteps);
    steps_kernel<<<(n + kStored - 1) / kStored, kThreads>>>(rod, heating, scratch, n, now);
    std::swap(rod, scratch);
    steps -= now;
  }
  CHECK(cudaGetLastError());
}
