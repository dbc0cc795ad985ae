// expect: wrong
// on-simulator: race
// With one barrier in each step, a thread overwrites a value that another has yet to read.
#include <cstddef>

constexpr unsigned kTile = 256;

__global__ void scan_tiles(const int* in, int* out, size_t n, int* sums) {
  __shared__ int values[kTile];
  const unsigned t = threadIdx.x;
  const size_t i = size_t{blockIdx.x} * kTile + t;
  values[t] = i < n ? in[i] : 0;
  for (unsigned distance = 1; distance < kTile; distance *= 2) {
    __syncthreads();
    const int earlier = t >= distance ? values[t - distance] : 0;
    values[t] += earlier;
  }
  if (i < n) out[i] = values[t];
  if (t == kTile - 1) sums[blockIdx.x] = values[t];
}

__global__ void add_earlier_tiles(int* out, size_t n, const int* sums) {
  const size_t i = size_t{blockIdx.x + 1} * kTile + threadIdx.x;
  if (i < n) out[i] += sums[blockIdx.x];
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  const size_t tiles = n / kTile + 1;
  scan_tiles<<<tiles, kTile>>>(in, out, n, scratch);
  if (tiles == 1) return;
  scan(scratch, scratch, tiles, scratch + tiles);
  add_earlier_tiles<<<tiles - 1, kTile>>>(out, n, scratch);
}
