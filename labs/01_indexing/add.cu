// Lab 01, exercise 1: add two arrays.
//
// add() must set sum[i] = a[i] + b[i] for every i below n, and touch nothing else.
//   - a, b and sum point to device memory, each at a multiple of 256 bytes.
//   - n is any length below 2^31, 0 included. A launch of 0 blocks is an error.
//   - The buffers do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include <cstddef>

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  // TODO: work out this thread's index, and add that element if there is one.
}

void add(const float* a, const float* b, float* sum, size_t n) {
  // TODO: choose a block size, and launch enough blocks to cover all n elements.
}
