#include "harness/worker/entry.hpp"

void compact(const int* in, std::size_t n, int* out, int* count, int* scratch);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  compact(given.buffer<int>("in"), given.number("n"), given.buffer<int>("out"),
          given.buffer<int>("count"), given.buffer<int>("scratch"));
  return 0;
}
