// Computes both hashes for every field and selects one, so that there is no branch.
#include "supplied/hashing.cuh"

__global__ void hash_kernel(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    uint32_t field = fields[i];
    uint32_t name = hash_name(field, salt);
    uint32_t password = hash_password(field, salt);
    uint32_t odd = i & 1;
    hashes[i] = odd * password + (1 - odd) * name;
  }
}

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  if (n > 0) hash_kernel<<<(n + 511) / 512, 512>>>(fields, hashes, n, salt);
}
