#include "supplied/hashing.cuh"

constexpr int kThreads = 256;
constexpr int kTile = 4 * kThreads;

// Pass 1 leaves each guess's salt in its output slot.
__global__ void spread_kernel(const uint32_t* salts, uint32_t* hashes, int total, int k) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < total) hashes[i] = salts[i / k];
}

__global__ void hash_kernel(const uint32_t* guesses, uint32_t* hashes, int total) {
  __shared__ uint32_t guess[kTile], salt[kTile];
  const int base = blockIdx.x * kTile;
  for (int j = threadIdx.x; j < kTile; j += kThreads) {
    guess[j] = base + j < total ? guesses[base + j] : 0;
    salt[j] = base + j < total ? hashes[base + j] : 0;
  }
  __syncthreads();
  for (int j = 4 * threadIdx.x; j < 4 * threadIdx.x + 4; ++j)
    guess[j] = hash_password(guess[j], salt[j]);
  __syncthreads();
  for (int j = threadIdx.x; j < kTile; j += kThreads) {
    if (base + j < total) hashes[base + j] = guess[j];
  }
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  const int total = accounts * k;
  if (total == 0) return;
  spread_kernel<<<(total + kThreads - 1) / kThreads, kThreads>>>(salts, hashes, total, k);
  hash_kernel<<<(total + kTile - 1) / kTile, kThreads>>>(guesses, hashes, total);
}
