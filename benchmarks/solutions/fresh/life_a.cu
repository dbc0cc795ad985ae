// A flat index split by division, and two loops whose bounds are clipped to the board.
#include <cstdint>

__global__ void life_kernel(const uint8_t* now, uint8_t* next, int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= width * height) return;
  int x = i % width;
  int y = i / width;
  int count = 0;
  for (int v = max(y - 1, 0); v <= min(y + 1, height - 1); v++) {
    for (int u = max(x - 1, 0); u <= min(x + 1, width - 1); u++) count += now[v * width + u];
  }
  count -= now[i];
  if (count == 3)
    next[i] = 1;
  else if (count == 2)
    next[i] = now[i];
  else
    next[i] = 0;
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  int cells = width * height;
  if (cells > 0) life_kernel<<<(cells + 255) / 256, 256>>>(now, next, width, height);
}
