// Lab 03, exercise 2: the same tree, with 2 or 4 loads for each thread.
//
// block_sums() cuts the input into segments of 256 * loads elements, of which the last may be
// short. It must set sums[s] to the sum of segment s, and return the number of segments.
//   - loads is 2 or 4. A block of 256 threads then covers one segment.
//   - n is any length from 0 to 2^30.
//   - sums has room for exactly that many values, and starts with junk in it.
//   - in and sums are device pointers, each at a multiple of 256 bytes.
//   - Add in any order. The inputs are small and of both signs, so no partial sum overflows.
//   - The buffers do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include <cstddef>

constexpr unsigned kThreads = 256;

template <int kLoads>
__global__ void sums_kernel(const int* in, int* sums, size_t n) {
  // TODO: add kLoads elements while loading them. Each load needs a guard of its own.
  // TODO: then reduce the block's 256 values as in tree.cu.
}

int block_sums(const int* in, int* sums, size_t n, int loads) {
  // TODO: size the grid, and launch sums_kernel<2> or sums_kernel<4>.
  return 0;
}
