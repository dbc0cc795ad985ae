// expect: hang
// The barrier object is told to expect twice as many bytes as the bulk copy brings.
#include "case.cuh"

__global__ void copy_tile(const int* in, int* out) {
  __shared__ alignas(16) int tile[32];
  __shared__ unsigned long long barrier;
  const unsigned object = __cvta_generic_to_shared(&barrier);
  const unsigned to = __cvta_generic_to_shared(tile);
  const unsigned expected = kFixed ? 128 : 256;
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1;\nfence.proxy.async;" ::"r"(object) : "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(object), "r"(expected));
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 128, "
        "[%2];" ::"r"(to),
        "l"(in), "r"(object)
        : "memory");
  }
  __syncthreads();
  for (unsigned has_ended = 0; !has_ended;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
        : "=r"(has_ended)
        : "r"(object)  // <-
        : "memory");
  }
  out[threadIdx.x] = tile[threadIdx.x];
}

int main() {
  int* out = filled(32, 0);
  copy_tile<<<1, 32>>>(filled(32, 5), out);
  return verdict(out, 5);
}
