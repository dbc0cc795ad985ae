// Given code for this lab. The tests use their own copy, so leave it as it is.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>

// Every call of the runtime returns a status. Wrap the call in this, and a failure stops the
// program.
#define CHECK(call) check_status(call, __FILE__, __LINE__)

inline void check_status(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
  std::abort();
}

// Heat spreads along a rod: a point's next temperature, from its own and those of its neighbours.
__host__ __device__ inline unsigned spread(unsigned left, unsigned own, unsigned right) {
  return (left + 2 * own + right + 2) / 4;
}

// For pipeline.cu. This toy hash is here to cost time, and there is no shortcut through its rounds.
__host__ __device__ inline unsigned hash_round(unsigned value) {
  const unsigned mixed = value * (2 * value + 1) + 0x9e3779b9U;
  return mixed << 5 | mixed >> 27;
}

constexpr int kHashRounds = 512;

__host__ __device__ inline unsigned hash(unsigned value) {
#pragma unroll 16
  for (int round = 0; round < kHashRounds; ++round) value = hash_round(value);
  return value;
}
