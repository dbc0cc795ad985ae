// Each warp makes two fragments side by side, loaded straight from global memory.
#include <mma.h>

using namespace nvcuda;

using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  int row = (blockIdx.y * 4 + threadIdx.y) * 16;
  int col = blockIdx.x * 32;
  if (row >= m) return;
  bool second = col + 16 < n;
  FragmentA fa;
  FragmentB fb;
  FragmentC c0, c1;
  wmma::fill_fragment(c0, 0.0f);
  wmma::fill_fragment(c1, 0.0f);
  for (int s = 0; s < k; s += 16) {
    wmma::load_matrix_sync(fa, a + row * k + s, k);
    wmma::load_matrix_sync(fb, b + col * k + s, k);
    wmma::mma_sync(c0, fa, fb, c0);
    if (second) {
      wmma::load_matrix_sync(fb, b + (col + 16) * k + s, k);
      wmma::mma_sync(c1, fa, fb, c1);
    }
  }
  wmma::store_matrix_sync(c + row * n + col, c0, n, wmma::mem_row_major);
  if (second) wmma::store_matrix_sync(c + row * n + col + 16, c1, n, wmma::mem_row_major);
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  product_kernel<<<dim3((n + 31) / 32, (m + 63) / 64), dim3(32, 4)>>>(a, b, c, m, n, k);
}
