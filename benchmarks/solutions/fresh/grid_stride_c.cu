// A grid-stride loop with two words in flight, on 2,112 blocks of 256.
#include <cstddef>

#include "supplied/cipher.cuh"

__global__ void encrypt_words(const uint32_t* passphrase, const uint32_t* plain, uint32_t* cipher,
                              size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const auto key = derive_key(passphrase);
  for (; i + stride < n; i += 2 * stride) {
    const uint32_t first = plain[i];
    const uint32_t second = plain[i + stride];
    cipher[i] = encrypt(first, key);
    cipher[i + stride] = encrypt(second, key);
  }
  if (i < n) cipher[i] = encrypt(plain[i], key);
}

Launch choose_launch(size_t n) { return {2112, 256}; }
