// Each thread walks down 8 cells, and keeps the sums of the last three rows in registers.
#include <cstdint>

constexpr int kThreads = 128;
constexpr int kRows = 8;

__device__ int three(const uint8_t* now, int x, int y, int width, int height) {
  if (y < 0 || y >= height) return 0;
  const uint8_t* p = now + y * width + x;
  int sum = p[0];
  if (x > 0) sum += p[-1];
  if (x + 1 < width) sum += p[1];
  return sum;
}

__global__ void life_kernel(const uint8_t* __restrict__ now, uint8_t* __restrict__ next, int width,
                            int height) {
  const int x = blockIdx.x * kThreads + threadIdx.x;
  const int top = blockIdx.y * kRows;
  if (x >= width) return;
  int above = three(now, x, top - 1, width, height);
  int level = three(now, x, top, width, height);
  for (int y = top; y < min(top + kRows, height); ++y) {
    const int below = three(now, x, y + 1, width, height);
    const int all = above + level + below;
    next[y * width + x] = all == 3 || (all == 4 && now[y * width + x]);
    above = level;
    level = below;
  }
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  if (width == 0 || height == 0) return;
  const dim3 grid((width + kThreads - 1) / kThreads, (height + kRows - 1) / kRows);
  life_kernel<<<grid, kThreads>>>(now, next, width, height);
}
