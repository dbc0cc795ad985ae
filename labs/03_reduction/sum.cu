// Lab 03, exercise 3: the sum of a whole array.
//
// sum() must set *total to in[0] + ... + in[n - 1], on the device.
//   - n is any length from 0 to 2^30. The sum of nothing is 0.
//   - partials is scratch with room for 1,024 ints, however large n is.
//   - partials and total start with junk in them.
//   - All three are device pointers, each at a multiple of 256 bytes.
//   - Add in any order. The inputs are small and of both signs, so no partial sum overflows.
//   - The buffers do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not add up the partial sums: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include <cstddef>

constexpr unsigned kThreads = 256;
constexpr unsigned kMostBlocks = 1024;

__global__ void sum_kernel(const int* in, size_t n, int* sums) {
  // TODO: the grid may be far smaller than n, so loop until the input is used up.
  // TODO: reduce the block's values, and write one sum for the block.
}

void sum(const int* in, size_t n, int* partials, int* total) {
  // TODO: reduce the input to at most 1,024 partial sums, and then those to one.
}
