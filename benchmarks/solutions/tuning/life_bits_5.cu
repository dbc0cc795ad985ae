#include <cstdint>

constexpr int kRows = 8;

__device__ uint32_t majority(uint32_t a, uint32_t b, uint32_t c) { return (a & b) | (c & (a ^ b)); }

// Runs kSteps generations in registers. Lanes 0 and 31, and kSteps rows at each end, are a halo.
template <int kSteps>
__global__ void step_kernel(const uint32_t* __restrict__ now, uint32_t* __restrict__ next,
                            int words, int height, uint32_t last) {
  constexpr int kAll = kRows + 2 * kSteps;
  const int x = blockIdx.x * 30 + threadIdx.x - 1;
  const int y0 = (blockIdx.y * blockDim.y + threadIdx.y) * kRows - kSteps;
  const uint32_t mask = x < 0 || x >= words ? 0 : x == words - 1 ? last : ~0u;
  uint32_t v[kAll];
#pragma unroll
  for (int r = 0; r < kAll; ++r) {
    v[r] = mask && y0 + r >= 0 && y0 + r < height ? now[(y0 + r) * words + x] : 0;
  }
#pragma unroll
  for (int s = 0; s < kSteps; ++s) {
    uint32_t lo[kAll], hi[kAll];
#pragma unroll
    for (int r = s; r < kAll - s; ++r) {
      const uint32_t west = __funnelshift_l(__shfl_up_sync(~0u, v[r], 1), v[r], 1);
      const uint32_t east = __funnelshift_r(v[r], __shfl_down_sync(~0u, v[r], 1), 1);
      lo[r] = west ^ v[r] ^ east;
      hi[r] = majority(west, v[r], east);
    }
#pragma unroll
    for (int r = s + 1; r < kAll - s - 1; ++r) {
      const uint32_t ones = lo[r - 1] ^ lo[r] ^ lo[r + 1],
                     a = majority(lo[r - 1], lo[r], lo[r + 1]);
      const uint32_t b = hi[r - 1] ^ hi[r] ^ hi[r + 1], c = majority(hi[r - 1], hi[r], hi[r + 1]);
      const uint32_t twos = a ^ b, fours = c ^ (a & b);
      const uint32_t alive = (ones & twos & ~fours) | (v[r] & ~ones & ~twos & fours);
      v[r] = y0 + r >= 0 && y0 + r < height ? alive & mask : 0;
    }
  }
  if (!mask || threadIdx.x == 0 || threadIdx.x == 31) return;
#pragma unroll
  for (int r = kSteps; r < kSteps + kRows; ++r) {
    if (y0 + r < height) next[(y0 + r) * words + x] = v[r];
  }
}

void life_bits(const uint32_t* start, uint32_t* result, uint32_t* scratch, int width, int height,
               int generations) {
  if (width == 0 || height == 0) return;
  const int words = (width + 31) / 32;
  const uint32_t last = ~0u >> (32 * words - width);
  const dim3 block(32, 4), grid((words + 29) / 30, (height + 4 * kRows - 1) / (4 * kRows));
  const uint32_t* from = start;
  for (int left = generations / 2 + generations % 2; left > 0; --left) {
    uint32_t* to = left % 2 ? result : scratch;
    if (left == 1 && generations % 2) {
      step_kernel<1><<<grid, block>>>(from, to, words, height, last);
    } else {
      step_kernel<2><<<grid, block>>>(from, to, words, height, last);
    }
    from = to;
  }
}
