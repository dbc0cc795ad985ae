// Lab 01, exercise 3: brighten a grey image in place.
//
// brighten() must set pixels[i] = min(pixels[i] + amount, 255) for every i below n.
//   - pixels is a device pointer with any alignment: it may be a crop of a larger image. The bytes
//     before and after it are not yours, not even to read.
//   - n is any length, from 0 to more than 2^31.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
// __vaddus4(a, b) adds the four bytes of two 32-bit words, each stopping at 255.
#include <cstddef>
#include <cstdint>

__global__ void brighten_kernel(uint8_t* pixels, size_t n, uint8_t amount) {
  // TODO: get it right with one byte a thread first. Then give each thread many bytes.
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  // TODO: launch it.
}
