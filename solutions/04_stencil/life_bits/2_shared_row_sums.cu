// expect: passed
// A thread walks down 8 rows. Each row's sums are made once, and serve three rows of the result.
#include <cstdint>

constexpr int kThreads = 128;
constexpr int kRows = 8;

// For each of 32 cells, a number from 0 to 3.
struct Count {
  uint32_t ones, twos;
};

struct Row {
  uint32_t cells;
  Count three;  // each cell with its two neighbours
};

__device__ Count add_bits(uint32_t a, uint32_t b, uint32_t c) {
  return {a ^ b ^ c, (a & b) | (c & (a ^ b))};
}

__device__ Row read_row(const uint32_t* now, int w, int y, int words, int height) {
  if (y < 0 || y >= height) return {};
  const uint32_t* word = now + y * words + w;
  const uint32_t west = __funnelshift_l(w > 0 ? word[-1] : 0, *word, 1);
  const uint32_t east = __funnelshift_r(*word, w < words - 1 ? word[1] : 0, 1);
  return {*word, add_bits(west, *word, east)};
}

// These sums include the cell itself: it lives if they make 3, or make 4 and it is alive.
__device__ uint32_t next_cells(Row above, Row here, Row below) {
  const Count low = add_bits(above.three.ones, here.three.ones, below.three.ones);
  const Count high = add_bits(above.three.twos, here.three.twos, below.three.twos);
  const uint32_t twos = low.twos ^ high.ones;
  const uint32_t fours = high.twos ^ (low.twos & high.ones);
  return (low.ones & twos & ~fours) | (~low.ones & ~twos & fours & here.cells);
}

__global__ void step_kernel(const uint32_t* __restrict__ now, uint32_t* __restrict__ next,
                            int width, int height) {
  const int words = (width + 31) / 32;
  const int w = blockIdx.x * kThreads + threadIdx.x;
  const int top = blockIdx.y * kRows;
  if (w >= words) return;

  const uint32_t on_board = 0xffffffff >> (w == words - 1 ? 32 * words - width : 0);
  Row above = read_row(now, w, top - 1, words, height);
  Row here = read_row(now, w, top, words, height);
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const int y = top + row;
    const Row below = read_row(now, w, y + 1, words, height);
    if (y < height) next[y * words + w] = next_cells(above, here, below) & on_board;
    above = here;
    here = below;
  }
}

void life_bits(const uint32_t* start, uint32_t* result, uint32_t* scratch, int width, int height,
               int generations) {
  if (width == 0 || height == 0) return;
  const dim3 grid((width + 32 * kThreads - 1) / (32 * kThreads), (height + kRows - 1) / kRows);
  const uint32_t* now = start;
  for (int left = generations; left > 0; --left) {
    uint32_t* next = left % 2 == 1 ? result : scratch;  // the last step writes result
    step_kernel<<<grid, kThreads>>>(now, next, width, height);
    now = next;
  }
}
