// Given code for grid_stride.cu. The tests use their own copy, so leave it as it is.
// The cipher is a toy: it is here to cost time, not to keep secrets.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

struct Launch {
  unsigned blocks;
  unsigned threads;  // in each block
};

constexpr int kPassphraseWords = 64;

// Cheap: a multiplication and a rotation.
__host__ __device__ inline uint32_t encrypt(uint32_t word, uint32_t key) {
  const uint32_t mixed = word * (2 * word + 1) + key;
  return mixed << 5 | mixed >> 27;
}

// Costly: 64 loads and 64 steps, each of which needs the one before.
__host__ __device__ inline uint32_t derive_key(const uint32_t* passphrase) {
  uint32_t key = 1;
  for (int i = 0; i < kPassphraseWords; ++i) key = encrypt(key, passphrase[i]);
  return key;
}
