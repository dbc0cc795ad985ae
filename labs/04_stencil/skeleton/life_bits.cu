// Lab 04, exercise 3: many generations of Life, a bit for each cell.
//
// A row has (width + 31) / 32 words. Cell (x, y) is bit x % 32 of word x / 32 of row y, where bit 0
// is the lowest. life_bits() must write the board after `generations` steps to result.
//   - Cells outside the board are dead in every generation. That includes the spare bits of each
//     row's last word: they are 0 in start, and must be 0 in result.
//   - width and height are each from 0 to 65536. generations is at least 1.
//   - start must not change. scratch is as large as a board; it and result start with junk.
//   - All three are device pointers, each at a multiple of 256 bytes.
//   - The buffers do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
#include <cstdint>

__global__ void step_kernel(const uint32_t* now, uint32_t* next, int width, int height) {
  // TODO: give each thread one word, and update its 32 cells at once with & | ^ and shifts.
}

void life_bits(const uint32_t* start, uint32_t* result, uint32_t* scratch, int width, int height,
               int generations) {
  // TODO: go back and forth between scratch and result, so that the last step lands in result.
}
