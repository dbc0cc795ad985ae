// expect: passed
// Written out by hand. This is what the unrolled loop over computed offsets turns into.
#include <cstdint>

__global__ void life_kernel(const uint8_t* now, uint8_t* next, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const uint8_t* cell = now + y * width + x;
  const bool left = x > 0;
  const bool right = x < width - 1;
  const bool up = y > 0;
  const bool down = y < height - 1;
  int around = 0;
  if (up && left) around += cell[-width - 1];
  if (up) around += cell[-width];
  if (up && right) around += cell[-width + 1];
  if (left) around += cell[-1];
  if (right) around += cell[1];
  if (down && left) around += cell[width - 1];
  if (down) around += cell[width];
  if (down && right) around += cell[width + 1];
  next[y * width + x] = around == 3 || (around == 2 && *cell);
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  if (width == 0 || height == 0) return;
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  life_kernel<<<grid, block>>>(now, next, width, height);
}
