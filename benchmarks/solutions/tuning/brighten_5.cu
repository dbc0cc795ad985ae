#include <cstddef>
#include <cstdint>

// Saturating add of eight bytes in plain 64-bit arithmetic.
__device__ uint64_t saturate(uint64_t a, uint64_t b) {
  constexpr uint64_t kHigh = 0x8080808080808080ull;
  const uint64_t low = (a & ~kHigh) + (b & ~kHigh);
  const uint64_t carry = ((a & b) | ((a | b) & low)) & kHigh;
  return (low ^ ((a ^ b) & kHigh)) | (carry >> 7) * 255;
}

__global__ void brighten_kernel(uint8_t* pixels, size_t n, size_t head, uint8_t amount) {
  const size_t id = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t words = (n - head) / 8;
  uint64_t* body = reinterpret_cast<uint64_t*>(pixels + head);
  for (size_t i = id; i < words; i += size_t{gridDim.x} * blockDim.x) {
    body[i] = saturate(body[i], amount * 0x0101010101010101ull);
  }
  if (id < n - 8 * words) {
    const size_t i = id < head ? id : id + 8 * words;
    pixels[i] = min(pixels[i] + amount, 255);
  }
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  if (n == 0) return;
  const size_t head = -reinterpret_cast<uintptr_t>(pixels) & 7;
  const size_t blocks = n / 4096 + 1;
  brighten_kernel<<<(blocks < 528 ? blocks : 528), 512>>>(pixels, n, head < n ? head : n, amount);
}
