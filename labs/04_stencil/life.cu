// Lab 04, exercise 1: one generation of Conway's Life, a byte for each cell.
//
// Cell (x, y) is now[y * width + x], and is 1 (alive) or 0 (dead). life_step() must write every
// cell of next: 1 if it has 3 live neighbours, or is alive and has 2; otherwise 0.
//   - Cells outside the board are dead.
//   - width and height are each from 0 to 32768. next starts with junk in it.
//   - now and next are device pointers, each at a multiple of 256 bytes.
//   - The buffers do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
//
// The code below is correct and tidy, and much slower than eight ifs.
#include <cstdint>

__device__ int offset_x[] = {-1, 0, 1, -1, 1, -1, 0, 1};
__device__ int offset_y[] = {-1, -1, -1, 0, 0, 1, 1, 1};

__global__ void life_kernel(const uint8_t* now, uint8_t* next, int width, int height, int offsets) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // TODO: count the neighbours with fewer loads and fewer instructions.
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
