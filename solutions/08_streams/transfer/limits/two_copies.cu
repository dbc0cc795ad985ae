// Only the copy in and the copy out, through one array.
#include "supplied/given.cuh"

void transfer(const unsigned* in, unsigned* out, int n, int /*steps*/) {
  unsigned* rod = nullptr;
  CHECK(cudaMalloc(&rod, n * sizeof(unsigned)));
  CHECK(cudaMemcpy(rod, in, n * sizeof(unsigned), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(out, rod, n * sizeof(unsigned), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(rod));
}
