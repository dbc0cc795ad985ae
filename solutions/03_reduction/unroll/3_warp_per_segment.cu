// expect: passed
// A warp sums a whole segment, 16 bytes a load, so there is no shared memory and no barrier.
#include <cstddef>

constexpr unsigned kThreads = 128;
constexpr unsigned kWarps = kThreads / 32;

template <int kSegment>
__global__ void sums_kernel(const int* in, int* sums, size_t n) {
  const size_t segment = size_t{blockIdx.x} * kWarps + threadIdx.x / 32;
  const size_t first = segment * kSegment;
  const unsigned lane = threadIdx.x % 32;
  if (first >= n) return;  // a whole warp leaves, so the others' shuffles are complete

  int mine = 0;
  if (first + kSegment <= n) {
#pragma unroll
    for (int load = 0; load < kSegment / 128; ++load) {
      const int4 four = reinterpret_cast<const int4*>(in + first)[32 * load + lane];
      mine += four.x + four.y + four.z + four.w;
    }
  } else {
    for (size_t i = first + lane; i < n; i += 32) mine += in[i];
  }
  for (int half = 16; half > 0; half /= 2) mine += __shfl_down_sync(0xffffffff, mine, half);
  if (lane == 0) sums[segment] = mine;
}

int block_sums(const int* in, int* sums, size_t n, int loads) {
  const size_t segment = 256 * loads;
  const int segments = (n + segment - 1) / segment;
  if (segments == 0) return 0;
  const auto kernel = loads == 2 ? sums_kernel<512> : sums_kernel<1024>;
  kernel<<<(segments + kWarps - 1) / kWarps, kThreads>>>(in, sums, n);
  return segments;
}
