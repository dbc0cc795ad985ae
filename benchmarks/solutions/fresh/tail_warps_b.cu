// Two-dimensional blocks that hold as many whole accounts as fit in 128 threads.
#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes,
                            int accounts) {
  const int account = blockIdx.x * blockDim.y + threadIdx.y;
  if (account < accounts) {
    const int i = account * blockDim.x + threadIdx.x;
    hashes[i] = hash_password(guesses[i], salts[account]);
  }
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  if (accounts == 0) return;
  const int per_block = k >= 128 ? 1 : 128 / k;
  hash_kernel<<<(accounts + per_block - 1) / per_block, dim3(k, per_block)>>>(salts, guesses,
                                                                              hashes, accounts);
}
