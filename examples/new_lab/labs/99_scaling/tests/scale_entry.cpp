#include "harness/worker/entry.hpp"

void scale(const float* in, float* out, std::size_t n);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  scale(given.buffer<float>("in"), given.buffer<float>("out"), given.number("n"));
  return 0;
}
