// Lab 08, exercise 2: copy and compute at the same time.
//
// pipeline() must set out[i] to hash(in[i]) for each i below n, and return only when that is done.
//   - n is any length from 0 to 2^24.
//   - `in` and `out` are pinned arrays on the host, and `on_gpu` is a device array of n elements.
//   - Your host code may not use the elements of `in` or `out`. Leave `in` as it is.
//   - Apart from copies into `out`, at most 64 bytes may be copied to the host.
//   - The time of every call counts, also of those that make streams.
#include "supplied/given.cuh"

constexpr int kThreads = 256;

__global__ void hash_kernel(unsigned* values, int count) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) values[i] = hash(values[i]);
}

void pipeline(const unsigned* in, unsigned* out, int n, unsigned* on_gpu) {
  // TODO: first copy everything in, launch the kernel, and copy everything out.
  // TODO: then do that for each of several chunks, and give neighbouring chunks different streams.
}
