#include "harness/worker/entry.hpp"

void hash_guesses(const uint32_t* salts, const uint32_t* guesses, uint32_t* hashes, int accounts,
                  int k);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  hash_guesses(given.buffer<uint32_t>("salts"), given.buffer<uint32_t>("guesses"),
               given.buffer<uint32_t>("hashes"), given.number<int>("accounts"),
               given.number<int>("k"));
  return 0;
}
