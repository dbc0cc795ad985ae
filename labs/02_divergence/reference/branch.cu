// Of each 64 fields, one warp takes the 32 names and the next warp takes the 32 passwords.
#include "supplied/hashing.cuh"

constexpr int kThreads = 256;

__global__ void hash_kernel(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int warp = thread / 32;
  const int lane = thread % 32;
  const int i = warp / 2 * 64 + 2 * lane + warp % 2;
  if (i >= n) return;
  if (i % 2 == 0) {  // the same branch as before, but now a whole warp agrees on it
    hashes[i] = hash_name(fields[i], salt);
  } else {
    hashes[i] = hash_password(fields[i], salt);
  }
}

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  if (n == 0) return;
  hash_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(fields, hashes, n, salt);
}
