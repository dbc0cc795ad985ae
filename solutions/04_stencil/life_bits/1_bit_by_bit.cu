// expect: slow
// cause: instructions
// The board is packed, but the arithmetic is not: each thread counts for its 32 cells in turn.
#include <cstdint>

__global__ void step_kernel(const uint32_t* now, uint32_t* next, int width, int height) {
  const int words = (width + 31) / 32;
  const int w = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (w >= words || y >= height) return;

  const auto cell = [&](int column, int row) -> int {
    if (column < 0 || column >= width || row < 0 || row >= height) return 0;
    return now[row * words + column / 32] >> column % 32 & 1;
  };
  uint32_t alive = 0;
  for (int x = 32 * w; x < min(32 * w + 32, width); ++x) {
    int around = -cell(x, y);
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) around += cell(x + dx, y + dy);
    }
    if (around == 3 || (around == 2 && cell(x, y))) alive |= 1u << x % 32;
  }
  next[y * words + w] = alive;
}

void life_bits(const uint32_t* start, uint32_t* result, uint32_t* scratch, int width, int height,
               int generations) {
  if (width == 0 || height == 0) return;
  const dim3 block(32, 8);
  const dim3 grid((width + 32 * block.x - 1) / (32 * block.x), (height + block.y - 1) / block.y);
  const uint32_t* now = start;
  for (int left = generations; left > 0; --left) {
    uint32_t* next = left % 2 == 1 ? result : scratch;  // the last step writes result
    step_kernel<<<grid, block>>>(now, next, width, height);
    now = next;
  }
}
