// expect: wrong
// on-card: never-written
// on-simulator: never-written
// Cells that stay as they are must be written too: next does not start as a copy of now.
#include <cstdint>

__global__ void life_kernel(const uint8_t* now, uint8_t* next, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int around = 0;
#pragma unroll
  for (int dy = -1; dy <= 1; ++dy) {
#pragma unroll
    for (int dx = -1; dx <= 1; ++dx) {
      const int nx = x + dx;
      const int ny = y + dy;
      const bool inside = nx >= 0 && nx < width && ny >= 0 && ny < height;
      if (inside && (dx != 0 || dy != 0)) around += now[ny * width + nx];
    }
  }
  const bool alive = now[y * width + x];
  if (alive && (around < 2 || around > 3)) next[y * width + x] = 0;
  if (!alive && around == 3) next[y * width + x] = 1;
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  if (width == 0 || height == 0) return;
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  life_kernel<<<grid, block>>>(now, next, width, height);
}
