// expect: slow
// cause: loop-overhead
// The usual advice, and no gain: in a run-time loop, a constant is still fetched by an instruction.
#include <cstdint>

__constant__ int offset_x[] = {-1, 0, 1, -1, 1, -1, 0, 1};
__constant__ int offset_y[] = {-1, -1, -1, 0, 0, 1, 1, 1};

__global__ void life_kernel(const uint8_t* now, uint8_t* next, int width, int height, int offsets) {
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
  life_kernel<<<grid, block>>>(now, next, width, height, 8);
}
