// expect: slow
// cause: divergence
// A kernel for each kind looks free of branches, but half of every warp leaves at once.
#include "supplied/hashing.cuh"

constexpr int kThreads = 256;

__global__ void hash_names(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % 2 == 0) hashes[i] = hash_name(fields[i], salt);
}

__global__ void hash_passwords(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % 2 == 1) hashes[i] = hash_password(fields[i], salt);
}

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  const int blocks = n / kThreads + 1;
  hash_names<<<blocks, kThreads>>>(fields, hashes, n, salt);
  hash_passwords<<<blocks, kThreads>>>(fields, hashes, n, salt);
}
