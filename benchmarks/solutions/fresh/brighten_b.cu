// A uchar4 for each thread, with a second kernel for the bytes at both ends.
#include <cstddef>
#include <cstdint>

__global__ void middle(uchar4* quads, size_t count, int amount) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) {
    uchar4 q = quads[i];
    q.x = min(q.x + amount, 255);
    q.y = min(q.y + amount, 255);
    q.z = min(q.z + amount, 255);
    q.w = min(q.w + amount, 255);
    quads[i] = q;
  }
}

__global__ void ends(uint8_t* bytes, int amount) {
  bytes[threadIdx.x] = min(bytes[threadIdx.x] + amount, 255);
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  size_t head = (4 - (uintptr_t)pixels % 4) % 4;
  if (head > n) head = n;
  size_t count = (n - head) / 4;
  size_t tail = (n - head) % 4;
  if (head) ends<<<1, head>>>(pixels, amount);
  if (count) middle<<<(count + 255) / 256, 256>>>((uchar4*)(pixels + head), count, amount);
  if (tail) ends<<<1, tail>>>(pixels + n - tail, amount);
}
