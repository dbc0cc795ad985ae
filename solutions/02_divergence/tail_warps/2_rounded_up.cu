// expect: slow
// cause: tail-warps
// Rounding the block up to whole warps changes nothing: the card did that already.
#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes,
                            unsigned k) {
  if (threadIdx.x >= k) return;
  const int i = blockIdx.x * k + threadIdx.x;
  hashes[i] = hash_password(guesses[i], salts[blockIdx.x]);
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  if (accounts == 0) return;
  hash_kernel<<<accounts, (k + 31) / 32 * 32>>>(salts, guesses, hashes, k);
}
