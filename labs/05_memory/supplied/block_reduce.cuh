// Given code for this lab: lab 03's reduction. The tests use their own copy, so leave it as it is.
// Every thread of the block must make the call, and every thread gets the result. The block must be
// one-dimensional, and its size a multiple of 32.
#pragma once

#include <cmath>

template <class Combine>
__device__ float block_reduce(float value, float neutral, Combine combine) {
  const auto warp_reduce = [&](float own) {
    for (int half = 16; half > 0; half /= 2)
      own = combine(own, __shfl_xor_sync(0xffffffff, own, half));
    return own;
  };
  __shared__ float of_warp[32];
  const unsigned lane = threadIdx.x % 32;
  value = warp_reduce(value);
  if (lane == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  value = lane < blockDim.x / 32 ? of_warp[lane] : neutral;
  __syncthreads();  // the next call writes of_warp again
  return warp_reduce(value);
}

__device__ inline float block_max(float value) {
  return block_reduce(value, -INFINITY, [](float a, float b) { return fmaxf(a, b); });
}

__device__ inline float block_sum(float value) {
  return block_reduce(value, 0, [](float a, float b) { return a + b; });
}
