// expect: passed
// One warp loads all 256 values and the other seven leave, so nobody waits at a barrier.
#include <cstddef>

constexpr unsigned kValues = 256;

__global__ void block_sums(const int* in, int* sums, size_t n) {
  const unsigned t = threadIdx.x;
  if (t >= 32) return;
  int mine = 0;
#pragma unroll
  for (unsigned offset = 0; offset < kValues; offset += 32) {
    const size_t i = size_t{blockIdx.x} * kValues + offset + t;
    if (i < n) mine += in[i];
  }
  for (int half = 16; half > 0; half /= 2) mine += __shfl_down_sync(0xffffffff, mine, half);
  if (t == 0) sums[blockIdx.x] = mine;
}
