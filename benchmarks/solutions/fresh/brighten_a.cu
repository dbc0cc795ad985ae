// One byte at a time, in a grid-stride loop of 2,000 blocks of 512.
#include <cstddef>
#include <cstdint>

__global__ void brighten_kernel(uint8_t* pixels, size_t n, uint8_t amount) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  while (i < n) {
    int v = pixels[i] + amount;
    if (v > 255) v = 255;
    pixels[i] = v;
    i += (size_t)gridDim.x * blockDim.x;
  }
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  brighten_kernel<<<2000, 512>>>(pixels, n, amount);
}
