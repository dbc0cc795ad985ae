// expect: passed
// One thread derives the key for its whole block, and hands it over in shared memory.
#include <cstddef>

#include "supplied/cipher.cuh"

__global__ void encrypt_words(const uint32_t* passphrase, const uint32_t* plain, uint32_t* cipher,
                              size_t n) {
  __shared__ uint32_t key;
  if (threadIdx.x == 0) key = derive_key(passphrase);
  __syncthreads();  // nobody reads the key before it is written

  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    cipher[i] = encrypt(plain[i], key);
  }
}

Launch choose_launch(size_t n) { return {unsigned(n / 8192 + 1), 256}; }
