// Lab 07, exercise 3: a matrix product on tensor cores.
//
// tensor() must set c[i * n + j] to the sum of a[i * k + s] * b[j * k + s] over all s below k. So b
// is given transposed: a has m rows and b has n rows, each of k halves. c has m rows of n floats.
//   - m, n and k are each a multiple of 16, from 16 to 8,192. c starts with junk in it.
//   - Add up in float, in any order. Sums in half are refused.
//   - All three are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include <mma.h>

using namespace nvcuda;

using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  // TODO: first let each warp make 16 x 16 cells, with fragments loaded straight from a and b.
  // TODO: then give each warp several fragments of c, and feed them from tiles in shared memory.
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  // TODO: launch it.
}
