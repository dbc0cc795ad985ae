#include "harness/worker/entry.hpp"

void blur(const float* in, float* out, int width, int height, const float* weights);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  blur(given.buffer<float>("in"), given.buffer<float>("out"), given.number<int>("width"),
       given.number<int>("height"), given.buffer<float>("weights"));
  return 0;
}
