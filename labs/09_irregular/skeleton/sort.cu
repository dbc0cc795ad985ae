// Lab 09, exercise 2: a radix sort.
//
// sort() must put the n keys of `in` into `out`, in rising order.
//   - n is any length from 0 to 2^24. A key may have any 32 bits, and many may be equal.
//   - scratch has room for 2 * n + 65,536 words. It and `out` start with junk in them.
//   - All three are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include "supplied/scan.cuh"

void sort(const unsigned* in, unsigned* out, unsigned n, unsigned* scratch) {
  // TODO: for each digit, from the lowest: count each tile's keys by digit, and scan the counts.
  // TODO: then move each key to its place, so that keys with the same digit keep their order.
}
