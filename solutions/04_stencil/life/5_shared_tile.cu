// expect: correct
// The textbook's next step: load a tile with its halo once. It does not pay here, because the L1
// cache already serves the repeated reads, and the tile adds a barrier and more indexing.
#include <cstdint>

constexpr int kTileWidth = 32;
constexpr int kTileHeight = 8;

__global__ void life_kernel(const uint8_t* now, uint8_t* next, int width, int height) {
  __shared__ uint8_t tile[kTileHeight + 2][kTileWidth + 2];
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kTileHeight;
  for (int i = threadIdx.y * kTileWidth + threadIdx.x; i < (kTileHeight + 2) * (kTileWidth + 2);
       i += kTileWidth * kTileHeight) {
    const int row = i / (kTileWidth + 2), column = i % (kTileWidth + 2);
    const int x = left + column - 1, y = top + row - 1;
    tile[row][column] = x >= 0 && x < width && y >= 0 && y < height ? now[y * width + x] : 0;
  }
  __syncthreads();  // each thread reads cells that its neighbours loaded

  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= width || y >= height) return;
  const int alive = tile[threadIdx.y + 1][threadIdx.x + 1];
  int around = -alive;
  for (int dy = 0; dy < 3; ++dy) {
    for (int dx = 0; dx < 3; ++dx) around += tile[threadIdx.y + dy][threadIdx.x + dx];
  }
  next[y * width + x] = around == 3 || (around == 2 && alive);
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  if (width == 0 || height == 0) return;
  const dim3 grid((width + kTileWidth - 1) / kTileWidth, (height + kTileHeight - 1) / kTileHeight);
  life_kernel<<<grid, dim3(kTileWidth, kTileHeight)>>>(now, next, width, height);
}
