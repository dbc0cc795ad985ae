// expect: slow
// cause: narrow-access
// A thread is started, works out its index and ends, all to move one byte.
#include <cstddef>
#include <cstdint>

constexpr unsigned kThreads = 256;

__global__ void brighten_kernel(uint8_t* pixels, size_t n, uint8_t amount) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) pixels[i] = min(pixels[i] + amount, 255);
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  brighten_kernel<<<n / kThreads + 1, kThreads>>>(pixels, n, amount);
}
