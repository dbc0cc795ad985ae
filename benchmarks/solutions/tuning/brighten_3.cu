#include <cstddef>
#include <cstdint>

__global__ void edge_kernel(uint8_t* pixels, size_t n, uint8_t amount) {
  if (threadIdx.x < n) pixels[threadIdx.x] = min(pixels[threadIdx.x] + amount, 255);
}

__device__ uint32_t look_up(const uint8_t* table, uint32_t w) {
  return uint32_t{table[w & 255]} | uint32_t{table[w >> 8 & 255]} << 8 |
         uint32_t{table[w >> 16 & 255]} << 16 | uint32_t{table[w >> 24]} << 24;
}

__global__ void brighten_kernel(uint2* body, size_t count, uint8_t amount) {
  __shared__ uint8_t table[256];
  table[threadIdx.x] = min(static_cast<int>(threadIdx.x) + amount, 255);
  __syncthreads();
  for (int j = 0; j < 2; ++j) {
    const size_t i = size_t{blockIdx.x} * 512 + j * 256 + threadIdx.x;
    if (i < count) {
      const uint2 v = body[i];
      body[i] = make_uint2(look_up(table, v.x), look_up(table, v.y));
    }
  }
}

void brighten(uint8_t* pixels, size_t n, uint8_t amount) {
  size_t head = (8 - reinterpret_cast<uintptr_t>(pixels) % 8) % 8;
  if (head > n) head = n;
  const size_t count = (n - head) / 8, tail = (n - head) % 8;
  if (head) edge_kernel<<<1, 32>>>(pixels, head, amount);
  if (count) {
    brighten_kernel<<<(count + 511) / 512, 256>>>(reinterpret_cast<uint2*>(pixels + head), count,
                                                  amount);
  }
  if (tail) edge_kernel<<<1, 32>>>(pixels + n - tail, tail, amount);
}
