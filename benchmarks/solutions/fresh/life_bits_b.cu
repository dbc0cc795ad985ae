// A bit-sliced counter fed one neighbour at a time, and a copy of the board between generations.
#include <cstdint>

__device__ uint32_t get(const uint32_t* board, int w, int y, int words, int height) {
  return w >= 0 && w < words && y >= 0 && y < height ? board[y * words + w] : 0;
}

__device__ void count(uint32_t bits, uint32_t& ones, uint32_t& twos, uint32_t& many) {
  uint32_t carry = ones & bits;
  ones ^= bits;
  many |= twos & carry;
  twos ^= carry;
}

__global__ void step_kernel(const uint32_t* now, uint32_t* next, int width, int height) {
  int words = (width + 31) / 32;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= words * height) return;
  int y = i / words, w = i % words;
  uint32_t ones = 0, twos = 0, many = 0;
  for (int dy = -1; dy <= 1; dy++) {
    uint32_t centre = get(now, w, y + dy, words, height);
    count(centre << 1 | get(now, w - 1, y + dy, words, height) >> 31, ones, twos, many);
    count(centre >> 1 | get(now, w + 1, y + dy, words, height) << 31, ones, twos, many);
    if (dy != 0) count(centre, ones, twos, many);
  }
  uint32_t word = twos & ~many & (ones | now[i]);
  if (w == words - 1 && width % 32 != 0) word &= (1u << width % 32) - 1;
  next[i] = word;
}

void life_bits(const uint32_t* start, uint32_t* result, uint32_t* scratch, int width, int height,
               int generations) {
  int total = (width + 31) / 32 * height;
  if (total == 0) return;
  int blocks = (total + 255) / 256;
  step_kernel<<<blocks, 256>>>(start, result, width, height);
  for (int g = 1; g < generations; g++) {
    cudaMemcpyAsync(scratch, result, total * sizeof(uint32_t), cudaMemcpyDeviceToDevice);
    step_kernel<<<blocks, 256>>>(scratch, result, width, height);
  }
}
