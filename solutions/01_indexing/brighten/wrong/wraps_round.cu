// expect: wrong
// on-card: wrong-value
// on-simulator: wrong-value
// Bytes wrap round past 255, so bright pixels turn dark.
#include <cstddef>
#include <cstdint>

constexpr unsigned kThreads = 256;

__global__ void brighten_kernel(uint8_t* pixels, size_t n, uint8_t amount) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) pixels[i] += amount;
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  brighten_kernel<<<n / kThreads + 1, kThreads>>>(pixels, n, amount);
}
