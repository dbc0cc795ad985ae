#include "limits.cuh"

void hash_logins(const uint32_t* /*fields*/, uint32_t* hashes, int n, uint32_t /*salt*/) {
  const uint64_t rounds_of_each = uint64_t(n) / 2 * 256;
  run_balanced(hashes, rounds_of_each, rounds_of_each);
}
