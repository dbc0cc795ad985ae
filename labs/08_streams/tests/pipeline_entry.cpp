#include "harness/worker/entry.hpp"

void pipeline(const unsigned* in, unsigned* out, int n, unsigned* on_gpu);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  pipeline(given.buffer<unsigned>("in"), given.buffer<unsigned>("out"), given.number<int>("n"),
           given.buffer<unsigned>("on_gpu"));
  return 0;
}
