// Given code for this lab: the scans of lab 06. The tests use their own copy, so leave it as it is.
#pragma once

// Each lane gets the sum of its own value and those of the lanes below it.
__device__ inline unsigned warp_scan(unsigned value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const unsigned below = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 >= distance) value += below;
  }
  return value;
}

struct Sums {
  unsigned before;  // of the values of the block's earlier threads
  unsigned all;
};

// All threads of the block must call it, and they must be whole warps. It holds two barriers.
__device__ inline Sums block_scan(unsigned value) {
  __shared__ unsigned of_warp[32];
  const unsigned in_warp = warp_scan(value);
  if (threadIdx.x % 32 == 31) of_warp[threadIdx.x / 32] = in_warp;
  __syncthreads();
  const unsigned of_lane = threadIdx.x % 32 < blockDim.x / 32 ? of_warp[threadIdx.x % 32] : 0;
  __syncthreads();  // so that a second call may write the array again
  const unsigned up_to_lane = warp_scan(of_lane);
  return {__shfl_sync(0xffffffff, up_to_lane - of_lane, threadIdx.x / 32) + in_warp - value,
          __shfl_sync(0xffffffff, up_to_lane, 31)};
}

// One block turns each of `count` values into the sum of those before it, and returns their total.
__device__ inline unsigned scan_in_place(unsigned* values, unsigned count) {
  unsigned total = 0;
  for (unsigned first = 0; first < count; first += blockDim.x) {
    const unsigned i = first + threadIdx.x;
    const Sums sums = block_scan(i < count ? values[i] : 0);
    if (i < count) values[i] = total + sums.before;
    total += sums.all;
  }
  return total;
}
