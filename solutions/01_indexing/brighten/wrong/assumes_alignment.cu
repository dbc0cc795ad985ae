// expect: wrong
// on-card: cuda-error
// on-simulator: misaligned
// A 16-byte access needs an address that is a multiple of 16, and the image starts anywhere.
#include <cstddef>
#include <cstdint>

constexpr unsigned kThreads = 256;

__global__ void brighten_kernel(uint8_t* pixels, size_t n, uint8_t amount) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t groups = n / 16;
  if (i < groups) {
    uint4* body = reinterpret_cast<uint4*>(pixels);
    const unsigned four = amount * 0x01010101u;
    const uint4 v = body[i];
    body[i] = {__vaddus4(v.x, four), __vaddus4(v.y, four), __vaddus4(v.z, four),
               __vaddus4(v.w, four)};
  }

  const size_t tail = 16 * groups;
  if (tail + i < n) pixels[tail + i] = min(pixels[tail + i] + amount, 255);
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  brighten_kernel<<<n / 16 / kThreads + 1, kThreads>>>(pixels, n, amount);
}
