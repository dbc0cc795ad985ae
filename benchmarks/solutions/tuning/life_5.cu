#include <cstdint>

constexpr int kRows = 4;

// A warp votes each row into a mask and counts with popc. Its two outer lanes are only a halo.
__global__ void life_kernel(const uint8_t* __restrict__ now, uint8_t* __restrict__ next, int width,
                            int height) {
  const int lane = threadIdx.x, x = blockIdx.x * 30 + lane - 1;
  const int y0 = (blockIdx.y * blockDim.y + threadIdx.y) * kRows;
  const bool inside = x >= 0 && x < width;
  unsigned rows[kRows + 2];
#pragma unroll
  for (int r = 0; r < kRows + 2; ++r) {
    const int y = y0 + r - 1;
    rows[r] = __ballot_sync(~0u, inside && y >= 0 && y < height && now[y * width + x]);
  }
  if (!inside || lane == 0 || lane == 31) return;
  const unsigned window = 7u << (lane - 1);
#pragma unroll
  for (int r = 0; r < kRows; ++r) {
    const int all =
        __popc(rows[r] & window) + __popc(rows[r + 1] & window) + __popc(rows[r + 2] & window);
    if (y0 + r < height)
      next[(y0 + r) * width + x] = all == 3 || (all == 4 && (rows[r + 1] >> lane & 1));
  }
}

void life_step(const uint8_t* now, uint8_t* next, int width, int height) {
  if (width == 0 || height == 0) return;
  const dim3 grid((width + 29) / 30, (height + 8 * kRows - 1) / (8 * kRows));
  life_kernel<<<grid, dim3(32, 8)>>>(now, next, width, height);
}
