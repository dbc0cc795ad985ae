// Lab 01, exercise 2: encrypt a file, word by word.
//
// encrypt_words must set cipher[i] = encrypt(plain[i], derive_key(passphrase)) for every i below n.
//   - It must be right under any one-dimensional launch: the test also tries <<<1, 1>>>, and
//     <<<2, 512>>> on 1025 words.
//   - It is timed under the launch that choose_launch(n) returns. If that has 0 blocks, nothing is
//     launched.
//   - n is any length below 2^31, 0 included. All pointers are device pointers.
//   - Each buffer starts at a multiple of 256 bytes, and none overlaps another.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
#include <cstddef>

#include "supplied/cipher.cuh"

__global__ void encrypt_words(const uint32_t* passphrase, const uint32_t* plain, uint32_t* cipher,
                              size_t n) {
  // TODO: derive the key, then encrypt this thread's share of the words.
}

Launch choose_launch(size_t n) {
  // TODO: every thread pays for derive_key. How many threads do you want?
  return {1, 1};
}
