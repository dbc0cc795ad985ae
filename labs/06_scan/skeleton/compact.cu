// Lab 06, exercise 2: keep the positive elements, in their order.
//
// compact() must copy each in[i] that is above 0 to the start of `out`, with no gaps and in the
// order of i, and set *count, on the device, to their number.
//   - n is any length from 0 to 2^28. `out` has room for n ints.
//   - The elements of `out` from *count on may hold anything.
//   - scratch has room for 2 * n + 1,024 ints. It, `out` and *count start with junk in them.
//   - All four are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not add up the partial sums: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include <cstddef>

void compact(const int* in, size_t n, int* out, int* count, int* scratch) {
  // TODO: count the positive elements of each tile, and scan those counts.
  // TODO: within a tile, find each kept element's place with __ballot_sync and __popc.
}
