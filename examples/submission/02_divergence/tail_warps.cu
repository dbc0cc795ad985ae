// student_a, lab 2 ex 2
#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes,
                            int k) {
  int account = blockIdx.x;
  int guess = threadIdx.x;
  if (guess < k) {
    hashes[account * k + guess] = hash_password(guesses[account * k + guess], salts[account]);
  }
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  if (accounts == 0) return;
  // block size should always be a multiple of 32, so now all the warps are full
  int numWarps = (k + 31) / 32;
  hash_kernel<<<accounts, numWarps * 32>>>(salts, guesses, hashes, k);
}
