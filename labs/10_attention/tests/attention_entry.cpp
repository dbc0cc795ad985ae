#include "harness/worker/entry.hpp"

void attention(const float* q, const float* k, const float* v, float* out, int heads, int tokens);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  attention(given.buffer<float>("q"), given.buffer<float>("k"), given.buffer<float>("v"),
            given.buffer<float>("out"), given.number<int>("heads"), given.number<int>("tokens"));
  return 0;
}
