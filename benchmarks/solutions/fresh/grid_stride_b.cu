// One block of 512 for each SM, each taking a contiguous share of the words.
#include <cstddef>

#include "supplied/cipher.cuh"

__global__ void encrypt_words(const uint32_t* passphrase, const uint32_t* plain, uint32_t* cipher,
                              size_t n) {
  size_t share = (n + gridDim.x - 1) / gridDim.x;
  size_t first = blockIdx.x * share;
  size_t last = first + share < n ? first + share : n;
  auto key = derive_key(passphrase);
  for (size_t i = first + threadIdx.x; i < last; i += blockDim.x)
    cipher[i] = encrypt(plain[i], key);
}

Launch choose_launch(size_t n) { return {132, 512}; }
