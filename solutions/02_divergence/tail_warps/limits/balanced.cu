#include "limits.cuh"

void hash_guesses(const uint32_t* /*salts*/, const uint32_t* /*guesses*/, uint32_t* hashes,
                  int accounts, int k) {
  run_balanced(hashes, uint64_t(accounts) * k * 256, 0);
}
