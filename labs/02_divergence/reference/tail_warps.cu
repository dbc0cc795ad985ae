// All the guesses in one row, cut into full blocks. A division finds each guess's account.
#include "supplied/hashing.cuh"

constexpr int kThreads = 256;

__global__ void hash_kernel(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int n,
                            int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) hashes[i] = hash_password(guesses[i], salts[i / k]);
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  const int n = accounts * k;
  if (n == 0) return;
  hash_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(salts, guesses, hashes, n, k);
}
