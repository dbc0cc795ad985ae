#include "supplied/hashing.cuh"

// A 2-D block: warps are cut across its rows, so no division is needed.
__global__ void hash_kernel(const uint32_t* __restrict__ salts,
                            const uint32_t* __restrict__ guesses, uint32_t* __restrict__ hashes,
                            int accounts) {
  const int a = blockIdx.x * blockDim.y + threadIdx.y;
  if (a >= accounts) return;
  const int i = a * blockDim.x + threadIdx.x;
  hashes[i] = hash_password(guesses[i], salts[a]);
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  if (accounts == 0) return;
  const int rows = k < 192 ? 192 / k : 1;
  hash_kernel<<<(accounts + rows - 1) / rows, dim3(k, rows)>>>(salts, guesses, hashes, accounts);
}
