// expect: passed
// A thread walks down 8 rows and keeps the sums of the last two, so each cell costs 3 loads, not 9.
#include <cstdint>

constexpr int kThreads = 128;
constexpr int kRows = 8;

struct Row {
  int centre;
  int three;  // the centre and its two neighbours
};

__device__ Row read_row(const uint8_t* now, int x, int y, int width, int height) {
  if (y < 0 || y >= height) return {0, 0};
  const uint8_t* cell = now + y * width + x;
  return {*cell, (x > 0 ? cell[-1] : 0) + *cell + (x < width - 1 ? cell[1] : 0)};
}

__global__ void life_kernel(const uint8_t* __restrict__ now, uint8_t* __restrict__ next, int width,
                            int height) {
  const int x = blockIdx.x * kThreads + threadIdx.x;
  const int top = blockIdx.y * kRows;
  if (x >= width) return;

  Row above = read_row(now, x, top - 1, width, height);
  Row here = read_row(now, x, top, width, height);
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const int y = top + row;
    const Row below = read_row(now, x, y + 1, width, height);
    const int around = above.three + here.three + below.three - here.centre;
    if (y < height) next[y * width + x] = around == 3 || (around == 2 && here.centre);
    above = here;
    here = below;
  }
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  if (width == 0 || height == 0) return;
  const dim3 grid((width + kThreads - 1) / kThreads, (height + kRows - 1) / kRows);
  life_kernel<<<grid, kThreads>>>(now, next, width, height);
}
