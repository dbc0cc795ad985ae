#include "harness/worker/entry.hpp"

void audit(const uint32_t* records, uint32_t* results, int n);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  audit(given.buffer<uint32_t>("records"), given.buffer<uint32_t>("results"),
        given.number<int>("n"));
  return 0;
}
