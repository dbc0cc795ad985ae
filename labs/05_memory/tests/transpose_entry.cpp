#include "harness/worker/entry.hpp"

void transpose(const float* in, float* out, int rows, int columns);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  transpose(given.buffer<float>("in"), given.buffer<float>("out"), given.number<int>("rows"),
            given.number<int>("columns"));
  return 0;
}
