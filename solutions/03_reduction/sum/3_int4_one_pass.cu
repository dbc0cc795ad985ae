// expect: passed
// Sixteen bytes a load keep memory busy, and one atomic a warp replaces the second pass.
#include <algorithm>
#include <cstddef>

constexpr unsigned kThreads = 512;
constexpr size_t kMostBlocks = 1024;

__global__ void sum_kernel(const int* in, size_t n, int* total) {
  const size_t thread = size_t{blockIdx.x} * kThreads + threadIdx.x;
  int mine = thread < n % 4 ? in[n - 1 - thread] : 0;  // what does not fill an int4
  for (size_t i = thread; i < n / 4; i += size_t{gridDim.x} * kThreads) {
    const int4 four = reinterpret_cast<const int4*>(in)[i];
    mine += four.x + four.y + four.z + four.w;
  }
  for (int half = 16; half > 0; half /= 2) mine += __shfl_down_sync(0xffffffff, mine, half);
  if (threadIdx.x % 32 == 0) atomicAdd(total, mine);
}

void sum(const int* in, size_t n, int* /*partials*/, int* total) {
  if (cudaMemsetAsync(total, 0, sizeof *total) != cudaSuccess) return;
  sum_kernel<<<std::min(n / (16 * kThreads) + 1, kMostBlocks), kThreads>>>(in, n, total);
}
