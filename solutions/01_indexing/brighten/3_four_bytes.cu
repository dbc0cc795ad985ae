// expect: correct
// Four pixels in one word. A word must be aligned, so up to three bytes at each end go singly.
#include <algorithm>
#include <cstddef>
#include <cstdint>

constexpr unsigned kThreads = 256;

__global__ void brighten_kernel(uint8_t* pixels, size_t n, size_t head, uint8_t amount) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t words = (n - head) / 4;
  unsigned* body = reinterpret_cast<unsigned*>(pixels + head);
  if (i < words) body[i] = __vaddus4(body[i], amount * 0x01010101u);

  const size_t tail = head + 4 * words;
  if (i < head) pixels[i] = min(pixels[i] + amount, 255);
  if (tail + i < n) pixels[tail + i] = min(pixels[tail + i] + amount, 255);
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  const size_t head = std::min<size_t>((4 - reinterpret_cast<uintptr_t>(pixels) % 4) % 4, n);
  brighten_kernel<<<n / 4 / kThreads + 1, kThreads>>>(pixels, n, head, amount);
}
