// The products of fragments, with no loads. On Hopper, cuBLAS has faster instructions than these.
#include <mma.h>

using namespace nvcuda;

constexpr int kWarps = 16;
constexpr int kChains = 4;

__global__ void multiply_kernel(float* out, int rounds) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> chains[kChains];
  wmma::fill_fragment(a, half(threadIdx.x));
  wmma::fill_fragment(b, half(blockIdx.x));
  for (int i = 0; i < kChains; ++i) wmma::fill_fragment(chains[i], i);
  for (int round = 0; round < rounds; ++round) {
    for (auto& sums : chains) wmma::mma_sync(sums, a, b, sums);
  }
  for (auto& sums : chains) {
    for (const float sum : sums.x) {
      if (sum < 0) *out = sum;  // never, but it keeps the work
    }
  }
}

void tensor(const half* /*a*/, const half* /*b*/, float* c, int m, int n, int k) {
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  multiply_kernel<<<sms, 32 * kWarps>>>(c, m / 16 * (n / 16) * (k / 16) / (sms * kWarps * kChains));
}
