// expect: passed
// Lanes of a warp can read each other's registers, which leaves one barrier instead of nine.
#include <cstddef>

constexpr unsigned kThreads = 256;
constexpr unsigned kWarps = kThreads / 32;

// Lane 0 gets the sum of all 32 lanes' values.
__device__ int warp_sum(int value) {
  for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xffffffff, value, half);
  return value;
}

__global__ void block_sums(const int* in, int* sums, size_t n) {
  __shared__ int of_warp[kWarps];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * kThreads + t;
  const int mine = warp_sum(i < n ? in[i] : 0);
  if (t % 32 == 0) of_warp[t / 32] = mine;
  __syncthreads();  // warp 0 reads what the other warps wrote

  if (t >= 32) return;
  const int total = warp_sum(t < kWarps ? of_warp[t] : 0);
  if (t == 0) sums[blockIdx.x] = total;
}
