#include "harness/worker/entry.hpp"

void sum(const int* in, std::size_t n, int* partials, int* total);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  sum(given.buffer<int>("in"), given.number("n"), given.buffer<int>("partials"),
      given.buffer<int>("total"));
  return 0;
}
