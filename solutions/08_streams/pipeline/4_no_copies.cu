// expect: passed
// A kernel can use pinned memory itself. Some warps wait for the link while others compute, so
// everything overlaps as if each warp had a chunk of its own.
#include "supplied/given.cuh"

constexpr int kThreads = 256;

__global__ void hash_kernel(const unsigned* in, unsigned* out, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) out[i] = hash(in[i]);
}

void pipeline(const unsigned* in, unsigned* out, int n, unsigned* /*on_gpu*/) {
  if (n == 0) return;
  hash_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
