// Two uint4 for each thread, a block apart; block 0 also takes the head and the tail.
#include <cstddef>
#include <cstdint>

constexpr int kThreads = 128;

__global__ void brighten_kernel(uint8_t* pixels, size_t n, size_t head, size_t vectors,
                                uint8_t amount) {
  uint4* body = reinterpret_cast<uint4*>(pixels + head);
  const unsigned four = amount * 0x01010101u;
  for (int k = 0; k < 2; ++k) {
    const size_t i = (size_t{blockIdx.x} * 2 + k) * kThreads + threadIdx.x;
    if (i < vectors) {
      const uint4 v = body[i];
      body[i] = make_uint4(__vaddus4(v.x, four), __vaddus4(v.y, four), __vaddus4(v.z, four),
                           __vaddus4(v.w, four));
    }
  }
  if (blockIdx.x == 0) {
    if (threadIdx.x < head) pixels[threadIdx.x] = min(pixels[threadIdx.x] + amount, 255);
    const size_t t = head + vectors * 16 + threadIdx.x;
    if (t < n) pixels[t] = min(pixels[t] + amount, 255);
  }
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  size_t head = (16 - reinterpret_cast<uintptr_t>(pixels) % 16) % 16;
  if (head > n) head = n;
  const size_t vectors = (n - head) / 16;
  brighten_kernel<<<vectors / (2 * kThreads) + 1, kThreads>>>(pixels, n, head, vectors, amount);
}
