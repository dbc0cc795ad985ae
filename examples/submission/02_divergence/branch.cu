// student_a, lab 2 ex 1
// One thread does a whole login (name + password), so there is no if/else any more.
#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  int login = blockIdx.x * blockDim.x + threadIdx.x;
  int nameIdx = 2 * login;
  int passwordIdx = 2 * login + 1;
  if (nameIdx < n) {
    hashes[nameIdx] = hash_name(fields[nameIdx], salt);
  }
  if (passwordIdx < n) {  // n can be odd
    hashes[passwordIdx] = hash_password(fields[passwordIdx], salt);
  }
}

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  if (n == 0) return;
  int logins = (n + 1) / 2;
  hash_kernel<<<(logins + 255) / 256, 256>>>(fields, hashes, n, salt);
}
