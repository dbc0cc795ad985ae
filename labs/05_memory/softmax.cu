// Lab 05, exercise 3: the softmax of each row.
//
// For each row x of `in`, softmax() must set the same row of `out` to exp(x[i]) / sum(exp(x[j])).
//   - rows is from 1 to 100,000, columns is from 1 to 32,768, and their product is at most 2^28.
//   - The inputs are from -512 to 512. exp(512) is too large for a float, which ends near exp(88).
//   - Compute in float. __expf is exact enough, and any order of addition is allowed.
//   - Both are device pointers, each at a multiple of 256 bytes. They do not overlap, and you may
//     use `out` as scratch.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include "supplied/block_reduce.cuh"

__global__ void softmax_kernel(const float* in, float* out, int columns) {
  // TODO: load this block's row once, and keep it in the threads' registers.
  // TODO: find the row's largest value with block_max, and subtract it before each exponential.
  // TODO: add them up with block_sum, and store each one's share.
}

void softmax(const float* in, float* out, int rows, int columns) {
  // TODO: launch a block for each row.
}
