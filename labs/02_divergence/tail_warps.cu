// Lab 02, exercise 2: audit passwords. Each account has its own salt, and k guesses to try.
//
// For every account a and every g below k, hash_guesses() must set
//     hashes[a * k + g] = hash_password(guesses[a * k + g], salts[a]).
// k is from 1 to 1024. accounts may be 0, and accounts * k is below 2^30. All pointers are device
// pointers. It is timed with k = 1, 8 and 33.
//   - Each buffer starts at a multiple of 256 bytes, and none overlaps another.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
//
// The code below is correct, and slow whenever k leaves much of its last warp empty.
#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  hashes[i] = hash_password(guesses[i], salts[blockIdx.x]);
}

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k) {
  if (accounts == 0) return;
  // TODO: give every lane of every warp a guess to work on, whatever k is.
  hash_kernel<<<accounts, k>>>(salts, guesses, hashes);
}
