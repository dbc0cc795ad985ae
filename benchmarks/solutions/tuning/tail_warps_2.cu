#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes,
                            long long accounts, long long k) {
  const long long id = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  const long long a = id % accounts, g = id / accounts;
  if (g < k) hashes[a * k + g] = hash_password(guesses[a * k + g], salts[a]);
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  if (accounts == 0) return;
  hash_kernel<<<((long long)accounts * k + 1023) / 1024, 1024>>>(salts, guesses, hashes, accounts,
                                                                 k);
}
