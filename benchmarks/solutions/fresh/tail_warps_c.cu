// A grid-stride loop over all guesses, with a division to find the account.
#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes,
                            unsigned total, unsigned k) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < total; i += gridDim.x * blockDim.x) {
    hashes[i] = hash_password(guesses[i], salts[i / k]);
  }
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  const unsigned total = accounts * k;
  if (total == 0) return;
  unsigned blocks = (total + 511) / 512;
  if (blocks > 4096) blocks = 4096;
  hash_kernel<<<blocks, 512>>>(salts, guesses, hashes, total, k);
}
