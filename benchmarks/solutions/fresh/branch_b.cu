// One kernel for the names and one for the passwords, each with a thread for every second field.
#include "supplied/hashing.cuh"

__global__ void names(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) hashes[i] = hash_name(fields[i], salt);
}

__global__ void passwords(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + 1;
  if (i < n) hashes[i] = hash_password(fields[i], salt);
}

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  if (n == 0) return;
  int blocks = ((n + 1) / 2 + 99) / 100;
  names<<<blocks, 100>>>(fields, hashes, n, salt);
  passwords<<<blocks, 100>>>(fields, hashes, n, salt);
}
