// A shared tile of 32 x 16, whose outer ring of threads only loads the halo.
#include <cstdint>

#define BX 32
#define BY 16

__global__ void life_kernel(const uint8_t* now, uint8_t* next, int width, int height) {
  __shared__ uint8_t t[BY][BX];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = (int)blockIdx.x * (BX - 2) + tx - 1;
  int y = (int)blockIdx.y * (BY - 2) + ty - 1;
  bool on_board = x >= 0 && x < width && y >= 0 && y < height;
  t[ty][tx] = on_board ? now[y * width + x] : 0;
  __syncthreads();
  if (on_board && tx > 0 && tx < BX - 1 && ty > 0 && ty < BY - 1) {
    int s = t[ty - 1][tx - 1] + t[ty - 1][tx] + t[ty - 1][tx + 1] + t[ty][tx - 1] + t[ty][tx + 1] +
            t[ty + 1][tx - 1] + t[ty + 1][tx] + t[ty + 1][tx + 1];
    next[y * width + x] = s == 3 || (s == 2 && t[ty][tx]);
  }
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  if (width == 0 || height == 0) return;
  dim3 grid((width + BX - 3) / (BX - 2), (height + BY - 3) / (BY - 2));
  life_kernel<<<grid, dim3(BX, BY)>>>(now, next, width, height);
}
