// Lab 07, exercise 2: a matrix product with tiles in registers.
//
// matmul() must set c to the product of a and b. a has m rows of k floats, b has k rows of n, and c
// has m rows of n. Each row follows the one before it, with no gap.
//   - m, n and k are each from 1 to 8,192. c starts with junk in it.
//   - Compute in float, in any order. A lower precision is refused.
//   - All three are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.

__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: start from your tiled kernel, and give each thread 8 x 8 cells of c in its registers.
  // TODO: for each step along k, load 8 values of a and 8 of b, and make 64 multiplications.
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: launch 256 threads for each 128 x 128 cells.
}
