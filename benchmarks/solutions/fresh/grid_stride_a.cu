// A grid-stride loop, launched with a thread for every two words.
#include <cstddef>

#include "supplied/cipher.cuh"

__global__ void encrypt_words(const uint32_t* passphrase, const uint32_t* plain, uint32_t* cipher,
                              size_t n) {
  auto key = derive_key(passphrase);
  for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += (size_t)blockDim.x * gridDim.x) {
    cipher[i] = encrypt(plain[i], key);
  }
}

Launch choose_launch(size_t n) {
  unsigned blocks = (n + 1023) / 1024;
  return {blocks, 512};
}
