// expect: wrong
// on-simulator: race
// Every chunk goes through the start of `on_gpu`, although several are under way at once.
#include <algorithm>

#include "supplied/given.cuh"

constexpr int kThreads = 256;
constexpr int kChunks = 8;
constexpr int kStreams = 4;

__global__ void hash_kernel(unsigned* values, int count) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) values[i] = hash(values[i]);
}

void pipeline(const unsigned* in, unsigned* out, int n, unsigned* on_gpu) {
  cudaStream_t streams[kStreams];
  for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
  const int length = (n + kChunks - 1) / kChunks;
  for (int chunk = 0; chunk * length < n; ++chunk) {
    const int first = chunk * length;
    const int count = std::min(length, n - first);
    const size_t bytes = count * sizeof(unsigned);
    cudaStream_t stream = streams[chunk % kStreams];
    CHECK(cudaMemcpyAsync(on_gpu, in + first, bytes, cudaMemcpyHostToDevice, stream));
    hash_kernel<<<(count + kThreads - 1) / kThreads, kThreads, 0, stream>>>(on_gpu, count);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(out + first, on_gpu, bytes, cudaMemcpyDeviceToHost, stream));
  }
  for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));  // once its work is done
  CHECK(cudaDeviceSynchronize());
}
