// expect: slow
// cause: reloads
// A warp makes 16 x 16 cells, and loads both fragments from global memory for each product. The
// tensor cores mostly wait.
#include <mma.h>

using namespace nvcuda;

using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

constexpr int kWarps = 4;

__global__ void product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  const int row = (blockIdx.y * kWarps + threadIdx.y) * 16;
  const int column = blockIdx.x * 16;
  if (row >= m) return;
  FragmentC sums;
  wmma::fill_fragment(sums, 0);
  for (int first = 0; first < k; first += 16) {
    FragmentA from_a;
    FragmentB from_b;
    wmma::load_matrix_sync(from_a, &a[row * k + first], k);
    wmma::load_matrix_sync(from_b, &b[column * k + first], k);
    wmma::mma_sync(sums, from_a, from_b, sums);
  }
  wmma::store_matrix_sync(&c[row * n + column], sums, n, wmma::mem_row_major);
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  const dim3 grid(n / 16, (m / 16 + kWarps - 1) / kWarps);
  product_kernel<<<grid, dim3(32, kWarps)>>>(a, b, c, m, n, k);
}
