// Lab 06, exercise 1: the inclusive scan of an array.
//
// scan() must set out[i] to in[0] + ... + in[i], for every i below n.
//   - n is any length from 0 to 2^28. No sum of neighbouring elements overflows an int.
//   - scratch has room for 2 * n + 1,024 ints. It and `out` start with junk in them.
//   - All three are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not add up the partial sums: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include <cstddef>

// Each lane gets the sum of its own value and those of the lanes below it.
__device__ int warp_scan(int value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const int below = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 >= distance) value += below;
  }
  return value;
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  // TODO: cut the input into tiles, and let a block find each tile's sum.
  // TODO: let one block turn those into the sum of all earlier tiles.
  // TODO: let a block scan each tile, starting from that sum.
}
