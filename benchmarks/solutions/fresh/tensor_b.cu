// Unpadded shared tiles of 64 x 32, copied 4 bytes at a time; 2 x 2 fragments a warp.
#include <mma.h>

using namespace nvcuda;

using FragmentA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using FragmentC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__global__ void product_kernel(const half* a, const half* b, float* c, int m, int n, int k) {
  __shared__ __align__(32) half sa[64][32];
  __shared__ __align__(32) half sb[64][32];
  int top = blockIdx.y * 64, left = blockIdx.x * 64;
  int warp = threadIdx.x / 32;
  int wy = warp / 2 * 32, wx = warp % 2 * 32;
  FragmentC acc[2][2];
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) wmma::fill_fragment(acc[i][j], 0.0f);
  for (int k0 = 0; k0 < k; k0 += 32) {
    for (int e = threadIdx.x; e < 64 * 16; e += 128) {
      int r = e / 16, s = e % 16 * 2;
      unsigned va = 0, vb = 0;
      if (top + r < m && k0 + s < k) va = *(const unsigned*)(a + (top + r) * k + k0 + s);
      if (left + r < n && k0 + s < k) vb = *(const unsigned*)(b + (left + r) * k + k0 + s);
      *(unsigned*)&sa[r][s] = va;
      *(unsigned*)&sb[r][s] = vb;
    }
    __syncthreads();
    for (int s = 0; s < 32; s += 16) {
      FragmentA fa[2];
      FragmentB fb[2];
      for (int i = 0; i < 2; i++) {
        wmma::load_matrix_sync(fa[i], &sa[wy + 16 * i][s], 32);
        wmma::load_matrix_sync(fb[i], &sb[wx + 16 * i][s], 32);
      }
      for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) wmma::mma_sync(acc[i][j], fa[i], fb[j], acc[i][j]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 2; i++) {
    for (int j = 0; j < 2; j++) {
      int row = top + wy + 16 * i, col = left + wx + 16 * j;
      if (row < m && col < n)
        wmma::store_matrix_sync(c + row * n + col, acc[i][j], n, wmma::mem_row_major);
    }
  }
}

void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  product_kernel<<<dim3((n + 63) / 64, (m + 63) / 64), 128>>>(a, b, c, m, n, k);
}
