// student_a, lab 1 ex 2
#include <cstddef>

#include "supplied/cipher.cuh"

__global__ void encrypt_words(const uint32_t* passphrase, const uint32_t* plain, uint32_t* cipher,
                              size_t n) {
  uint32_t key = derive_key(passphrase);  // only once, outside the loop
  size_t totalThreads = (size_t)gridDim.x * blockDim.x;
  size_t start = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  for (size_t idx = start; idx < n; idx += totalThreads) {
    cipher[idx] = encrypt(plain[idx], key);
  }
}

Launch choose_launch(size_t n) {
  unsigned numBlocks = (n + 255) / 256;
  if (numBlocks > 4000) numBlocks = 4000;
  return {numBlocks, 256};
}
