#include "harness/worker/entry.hpp"

void launches(unsigned* rod, const unsigned* heating, unsigned* scratch, int n, int steps);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  launches(given.buffer<unsigned>("rod"), given.buffer<unsigned>("heating"),
           given.buffer<unsigned>("scratch"), given.number<int>("n"), given.number<int>("steps"));
  return 0;
}
