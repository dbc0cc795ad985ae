// Lab 10, exercise 2: causal attention, in halves on the tensor cores.
//
// flash() must do what attention() does, but query i sees only the keys 0 to i of its head. Each
// array has `heads` matrices in a row, and each matrix has `tokens` rows of 64 halves.
//   - heads is from 1 to 256, tokens is from 1 to 4,096, and their product is at most 2^17.
//   - A score can be in the hundreds. `out` starts with junk in it.
//   - Keep scores and sums in float. A weight may be rounded to half before it is multiplied.
//   - All four are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include "supplied/fragments.cuh"

constexpr int kDepth = 64;

void flash(const half* q, const half* k, const half* v, half* out, int heads, int tokens) {
  // TODO: give each warp 16 queries, and keep their scores and sums in fragments.
  // TODO: go only through the tiles of keys that some query of the block can see.
}
