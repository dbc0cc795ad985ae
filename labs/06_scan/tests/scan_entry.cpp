#include "harness/worker/entry.hpp"

void scan(const int* in, int* out, std::size_t n, int* scratch);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  scan(given.buffer<int>("in"), given.buffer<int>("out"), given.number("n"),
       given.buffer<int>("scratch"));
  return 0;
}
