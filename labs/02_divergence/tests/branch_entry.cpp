#include "harness/worker/entry.hpp"

void hash_logins(const uint32_t* fields, uint32_t* hashes, int n, uint32_t salt);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  hash_logins(given.buffer<uint32_t>("fields"), given.buffer<uint32_t>("hashes"),
              given.number<int>("n"), given.number<uint32_t>("salt"));
  return 0;
}
