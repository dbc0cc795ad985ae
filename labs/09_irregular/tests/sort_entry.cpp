#include "harness/worker/entry.hpp"

void sort(const unsigned* in, unsigned* out, unsigned n, unsigned* scratch);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  sort(given.buffer<unsigned>("in"), given.buffer<unsigned>("out"), given.number<unsigned>("n"),
       given.buffer<unsigned>("scratch"));
  return 0;
}
