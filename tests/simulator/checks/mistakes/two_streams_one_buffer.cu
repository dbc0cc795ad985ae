// expect: race
// Kernels in two streams write one buffer, and nothing says which goes first. The twin has an
// event.
#include "case.cuh"

__global__ void paint(int* data, int value) {
  data[threadIdx.x] = value;  // <-
}

int main() {
  int* data = unwritten<int>(64);
  cudaStream_t first, second;
  cudaEvent_t painted;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&painted);
  paint<<<1, 64, 0, first>>>(data, 1);  // <-
  cudaEventRecord(painted, first);
  if (kFixed) cudaStreamWaitEvent(second, painted);
  paint<<<1, 64, 0, second>>>(data, 2);  // <-
  cudaDeviceSynchronize();
  return verdict(data, 2);
}
