// Lab 08, exercise 3: many small launches.
//
// launches() must change `rod` by `steps` steps. One step is spread_kernel and then heat_kernel, or
// anything else that gives the same result.
//   - n is any length from 1 to 65,536, and steps is from 0 to 4,096.
//   - All three are device arrays of n elements, and do not overlap. `scratch` starts with junk in
//   it.
//   - Leave `heating` as it is. At most 64 bytes may be copied to the host.
//   - The time of every call counts, also of those that make a graph. The model times your first
//     call, so without a GPU it gains nothing to keep a graph for the next one.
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
  // TODO: first launch both kernels for each step. Then join them into one kernel.
  // TODO: then capture a few dozen steps in a graph, and launch that graph again and again.
}
