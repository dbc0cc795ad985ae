// expect: slow
// cause: narrow-access
// A loop saves starting threads, but each warp still waits for memory to bring it only 32 bytes.
#include <cstddef>
#include <cstdint>

__global__ void brighten_kernel(uint8_t* pixels, size_t n, uint8_t amount) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    pixels[i] = min(pixels[i] + amount, 255);
  }
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  brighten_kernel<<<n / 65536 + 1, 256>>>(pixels, n, amount);
}
