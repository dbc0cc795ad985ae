// Four lanes for each account, which loop over its guesses.
#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes,
                            int accounts, int k) {
  int a = blockIdx.x * blockDim.y + threadIdx.y;
  if (a >= accounts) return;
  for (int g = threadIdx.x; g < k; g += 4) {
    hashes[a * k + g] = hash_password(guesses[a * k + g], salts[a]);
  }
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  if (accounts == 0) return;
  hash_kernel<<<(accounts + 31) / 32, dim3(4, 32)>>>(salts, guesses, hashes, accounts, k);
}
