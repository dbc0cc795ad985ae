#include <cstddef>

constexpr unsigned kThreads = 256;

__device__ unsigned padded(unsigned i) { return i + i / 32; }

// Double-buffered, and padded against bank conflicts.
__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int buffers[2][kThreads + kThreads / 32];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * kThreads + t;
  buffers[0][padded(t)] = i < n ? in[i] : 0;
  __syncthreads();
  int from = 0;
  for (unsigned active = blockDim.x / 2; active > 0; active /= 2) {
    if (t < active) {
      buffers[1 - from][padded(t)] =
          buffers[from][padded(2 * t)] + buffers[from][padded(2 * t + 1)];
    }
    from = 1 - from;
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = buffers[from][0];
}
