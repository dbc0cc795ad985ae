// student_a, lab 1 ex 3
// Tried uint4 but kept getting "misaligned address", so back to the simple version for now.
#include <cstddef>
#include <cstdint>

__global__ void brighten_kernel(uint8_t* pixels, size_t n, uint8_t amount) {
  size_t idx = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (idx >= n) return;
  int value = pixels[idx] + amount;
  if (value > 255) value = 255;
  pixels[idx] = value;
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  if (n == 0) return;
  int blockSize = 256;
  int numBlocks = (n + blockSize - 1) / blockSize;
  brighten_kernel<<<numBlocks, blockSize>>>(pixels, n, amount);
}
