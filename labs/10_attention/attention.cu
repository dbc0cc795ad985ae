// Lab 10, exercise 1: attention, in floats.
//
// Each array has `heads` matrices in a row, and each matrix has `tokens` rows of 64 floats. Within
// one head, the score of query i and key j is the dot product of q[i] and k[j], divided by 8.
// attention() must set out[i] to the sum over all j of softmax(scores of i)[j] * v[j].
//   - heads is from 1 to 256, tokens is from 1 to 4,096, and their product is at most 2^17.
//   - A score can be in the hundreds. `out` starts with junk in it.
//   - Compute in float, in any order. __expf is exact enough, and halves are not.
//   - All four are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.

constexpr int kDepth = 64;

void attention(const float* q, const float* k, const float* v, float* out, int heads, int tokens) {
  // TODO: give each thread one query, and keep that query and its row of `out` in registers.
  // TODO: take the keys and values through shared memory, a tile at a time, with an online softmax.
}
