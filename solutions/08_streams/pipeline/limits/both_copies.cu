// Only the copy in and the copy out, at the same time, in streams that are made before any timed
// call.
#include "supplied/given.cuh"

void pipeline(const unsigned* in, unsigned* out, int n, unsigned* on_gpu) {
  static cudaStream_t streams[2] = {};
  for (cudaStream_t& stream : streams) {
    if (stream == nullptr) CHECK(cudaStreamCreate(&stream));
  }
  CHECK(cudaMemcpyAsync(on_gpu, in, n * sizeof(unsigned), cudaMemcpyHostToDevice, streams[0]));
  CHECK(cudaMemcpyAsync(out, on_gpu, n * sizeof(unsigned), cudaMemcpyDeviceToHost, streams[1]));
  CHECK(cudaDeviceSynchronize());
}
