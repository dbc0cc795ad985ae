// A word for each thread, whose 32 cells are counted one by one with __popc.
#include <cstdint>

__device__ unsigned long long window(const uint32_t* now, int w, int y, int words, int height) {
  if (y < 0 || y >= height) return 0;
  const uint32_t* row = now + y * words;
  unsigned long long bits = (unsigned long long)row[w] << 1;
  if (w > 0) bits |= row[w - 1] >> 31;
  if (w + 1 < words) bits |= (unsigned long long)(row[w + 1] & 1) << 33;
  return bits;
}

__global__ void step_kernel(const uint32_t* now, uint32_t* next, int width, int height) {
  int words = (width + 31) / 32;
  int w = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (w >= words || y >= height) return;
  unsigned long long up = window(now, w, y - 1, words, height);
  unsigned long long mid = window(now, w, y, words, height);
  unsigned long long down = window(now, w, y + 1, words, height);
  int cells = min(32, width - 32 * w);
  uint32_t word = 0;
  for (int b = 0; b < cells; b++) {
    unsigned around = (up >> b & 7) | (mid >> b & 5) << 3 | (down >> b & 7) << 6;
    int count = __popc(around);
    unsigned alive = mid >> (b + 1) & 1;
    if ((count | alive) == 3) word |= 1u << b;
  }
  next[y * words + w] = word;
}

void life_bits(const uint32_t* start, uint32_t* result, uint32_t* scratch, int width, int height,
               int generations) {
  if (width == 0 || height == 0) return;
  int words = (width + 31) / 32;
  dim3 grid((words + 15) / 16, (height + 15) / 16);
  const uint32_t* from = start;
  for (int left = generations; left > 0; left--) {
    uint32_t* to = left % 2 ? result : scratch;
    step_kernel<<<grid, dim3(16, 16)>>>(from, to, width, height);
    from = to;
  }
}
