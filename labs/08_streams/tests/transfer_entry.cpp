#include "harness/worker/entry.hpp"

void transfer(const unsigned* in, unsigned* out, int n, int steps);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  transfer(given.buffer<unsigned>("in"), given.buffer<unsigned>("out"), given.number<int>("n"),
           given.number<int>("steps"));
  return 0;
}
