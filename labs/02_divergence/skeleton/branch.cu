// Lab 02, exercise 1: hash a table of logins, in which names and passwords alternate.
//
// For every i below n, hash_logins() must set hashes[i] to
//     hash_name(fields[i], salt)      if i is even,
//     hash_password(fields[i], salt)  if i is odd.
// n is any length below 2^30, odd or 0 too. Both pointers are device pointers.
//   - Each buffer starts at a multiple of 256 bytes, and none overlaps another.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
//
// The code below is correct, and takes twice as long as it needs to.
#include "supplied/hashing.cuh"

constexpr int kThreads = 256;

__global__ void hash_kernel(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  // TODO: change which thread takes which field, so that no warp takes both branches.
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (i % 2 == 0) {
    hashes[i] = hash_name(fields[i], salt);
  } else {
    hashes[i] = hash_password(fields[i], salt);
  }
}

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt) {
  if (n == 0) return;
  hash_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(fields, hashes, n, salt);
}
