// Full adders on whole words; each thread takes four rows and reuses their sums.
#include <cstdint>

constexpr int kRows = 4;

struct Row {
  uint32_t cells, low, high;
};

__device__ Row load_row(const uint32_t* now, int w, int y, int words, int height) {
  if (y < 0 || y >= height) return {0, 0, 0};
  const uint32_t* p = now + y * words + w;
  const uint32_t c = *p;
  const uint32_t l = c << 1 | (w > 0 ? p[-1] >> 31 : 0);
  const uint32_t r = c >> 1 | (w + 1 < words ? p[1] << 31 : 0);
  return {c, l ^ c ^ r, (l & c) | (r & (l ^ c))};
}

__global__ void step_kernel(const uint32_t* __restrict__ now, uint32_t* __restrict__ next,
                            int words, int height, uint32_t last_mask) {
  const int w = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * kRows;
  if (w >= words) return;
  const uint32_t mask = w == words - 1 ? last_mask : ~0u;
  Row a = load_row(now, w, top - 1, words, height);
  Row b = load_row(now, w, top, words, height);
#pragma unroll
  for (int j = 0; j < kRows; ++j) {
    const Row c = load_row(now, w, top + j + 1, words, height);
    const uint32_t ones = a.low ^ b.low ^ c.low;
    const uint32_t carry = (a.low & b.low) | (c.low & (a.low ^ b.low));
    const uint32_t pairs = a.high ^ b.high ^ c.high;
    const uint32_t quads = (a.high & b.high) | (c.high & (a.high ^ b.high));
    const uint32_t twos = pairs ^ carry;
    const uint32_t fours = quads ^ (pairs & carry);
    const uint32_t word = (ones & twos & ~fours) | (b.cells & ~ones & ~twos & fours);
    if (top + j < height) next[(top + j) * words + w] = word & mask;
    a = b;
    b = c;
  }
}

void life_bits(const uint32_t* start, uint32_t* result, uint32_t* scratch, int width, int height,
               int generations) {
  if (width == 0 || height == 0) return;
  const int words = (width + 31) / 32;
  const uint32_t last_mask = ~0u >> (words * 32 - width);
  const dim3 grid((words + 31) / 32, (height + 4 * kRows - 1) / (4 * kRows));
  uint32_t* boards[2] = {result, scratch};
  for (int g = 0; g < generations; ++g) {
    const int to = (generations - 1 - g) % 2;
    step_kernel<<<grid, dim3(32, 4)>>>(g == 0 ? start : boards[1 - to], boards[to], words, height,
                                       last_mask);
  }
}
