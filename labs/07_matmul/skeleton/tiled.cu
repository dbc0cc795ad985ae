// Lab 07, exercise 1: a matrix product with tiles in shared memory.
//
// tiled() must set c to the product of a and b. a has m rows of k floats, b has k rows of n, and c
// has m rows of n. Each row follows the one before it, with no gap.
//   - m, n and k are each from 1 to 8,192. c starts with junk in it.
//   - Compute in float, in any order. A lower precision is refused.
//   - All three are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
//
// The code below is correct, but it makes two loads from global memory for each multiplication.
// TODO: load a tile of a and one of b into shared memory, and use each value many times.
constexpr int kSide = 16;

__global__ void product_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * kSide + threadIdx.y;
  const int column = blockIdx.x * kSide + threadIdx.x;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

void tiled(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  product_kernel<<<grid, dim3(kSide, kSide)>>>(a, b, c, m, n, k);
}
