#include "supplied/hashing.cuh"

// Neighbouring lanes trade fields, so each has one name and one password; the two chains
// interleave.
__global__ void hash_kernel(const uint32_t* __restrict__ fields, uint32_t* __restrict__ hashes,
                            int n, uint32_t salt) {
  const int i = blockIdx.x * 512 + threadIdx.x, j = i + 256;
  const bool odd = threadIdx.x & 1;
  const uint32_t a = i < n ? fields[i] : 0, b = j < n ? fields[j] : 0;
  const uint32_t got = __shfl_xor_sync(~0u, odd ? a : b, 1);
  uint32_t name = odd ? got : a, password = odd ? b : got;
#pragma unroll 4
  for (int round = 0; round < 256; ++round) {
    name = digest(name, salt, 1);
    password = stretch(password, salt, 1);
  }
  const uint32_t back = __shfl_xor_sync(~0u, odd ? name : password, 1);
  if (i < n) hashes[i] = odd ? back : name;
  if (j < n) hashes[j] = odd ? password : back;
}

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  if (n) hash_kernel<<<(n + 511) / 512, 256>>>(fields, hashes, n, salt);
}
