// expect: slow
// cause: global-table
// Two loads from the tables before each load of a cell, in a loop that cannot be unrolled whole.
#include <cstdint>

__device__ int offset_x[] = {-1, 0, 1, -1, 1, -1, 0, 1};
__device__ int offset_y[] = {-1, -1, -1, 0, 0, 1, 1, 1};

__global__ void life_by_table(const uint8_t* now, uint8_t* next, int width, int height,
                              int offsets) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int around = 0;
  for (int k = 0; k < offsets; ++k) {
    const int nx = x + offset_x[k];
    const int ny = y + offset_y[k];
    if (nx >= 0 && nx < width && ny >= 0 && ny < height) around += now[ny * width + nx];
  }
  next[y * width + x] = around == 3 || (around == 2 && now[y * width + x]);
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  if (width == 0 || height == 0) return;
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  life_by_table<<<grid, block>>>(now, next, width, height, 8);
}
