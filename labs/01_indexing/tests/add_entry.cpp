#include "harness/worker/entry.hpp"

void add(const float* a, const float* b, float* sum, std::size_t n);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  add(given.buffer<float>("a"), given.buffer<float>("b"), given.buffer<float>("sum"),
      given.number("n"));
  return 0;
}
