// Only the copy in and the copy out, through an array that is allocated before any timed call.
#include "supplied/given.cuh"

void transfer(const unsigned* in, unsigned* out, int n, int /*steps*/) {
  constexpr size_t kMostBytes = 32 << 20;
  static unsigned* rod = nullptr;
  if (rod == nullptr) CHECK(cudaMalloc(&rod, kMostBytes));
  CHECK(cudaMemcpy(rod, in, n * sizeof(unsigned), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(out, rod, n * sizeof(unsigned), cudaMemcpyDeviceToHost));
}
