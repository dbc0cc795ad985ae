// Lab 03, exercise 1: one sum for each block of the input.
//
// The test launches block_sums with 256 threads a block and n / 256 blocks, rounded up. Block b
// must set sums[b] to the sum of in[256 * b] to in[256 * b + 255], as far as they are below n.
//   - n is any length from 1 to 2^30.
//   - There is no dynamic shared memory: declare a __shared__ array of a fixed size.
//   - sums starts with junk in it.
//   - Add in any order. The inputs are small and of both signs, so no partial sum overflows.
//   - Each buffer starts at a multiple of 256 bytes, and none overlaps another.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
#include <cstddef>

constexpr unsigned kThreads = 256;

__global__ void block_sums(const int* in, int* sums, size_t n) {
  // TODO: load one element a thread into shared memory, with 0 past the end.
  // TODO: add them up in a tree, with a barrier between its levels.
  // TODO: let one thread write the block's sum.
}
