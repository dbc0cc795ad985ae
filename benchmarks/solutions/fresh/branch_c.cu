// The first half of each block takes its names, and the second half its passwords.
#include "supplied/hashing.cuh"

constexpr int kHalf = 64;

__global__ void hash_kernel(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  const int i = blockIdx.x * 2 * kHalf + 2 * threadIdx.x + threadIdx.y;
  if (i >= n) return;
  if (threadIdx.y == 0) {
    hashes[i] = hash_name(fields[i], salt);
  } else {
    hashes[i] = hash_password(fields[i], salt);
  }
}

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  if (n == 0) return;
  hash_kernel<<<(n + 2 * kHalf - 1) / (2 * kHalf), dim3(kHalf, 2)>>>(fields, hashes, n, salt);
}
