// expect: uninitialized-read
// A register tile of sums is added to without being cleared. The PTX reads registers that nothing
// set.
#include "case.cuh"

__global__ void row_sums(const float* in, int* out, int width) {
  float sum[2];  // <-
  if (kFixed) sum[0] = sum[1] = 0;
  for (int k = 0; k < width; ++k)
    for (int r = 0; r < 2; ++r) sum[r] += in[(2 * threadIdx.x + r) * width + k];  // <-
  for (int r = 0; r < 2; ++r) out[2 * threadIdx.x + r] = int(sum[r]);             // <-
}

int main() {
  std::vector<float> host(64 * 10, 1.0f);
  float* in = unwritten<float>(host.size());
  cudaMemcpy(in, host.data(), host.size() * sizeof(float), cudaMemcpyHostToDevice);
  int* out = filled(64, 0);
  row_sums<<<1, 32>>>(in, out, 10);
  return verdict(out, 10);
}
