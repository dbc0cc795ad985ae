#include "harness/worker/entry.hpp"

void matmul(const float* a, const float* b, float* c, int m, int n, int k);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  matmul(given.buffer<float>("a"), given.buffer<float>("b"), given.buffer<float>("c"),
         given.number<int>("m"), given.number<int>("n"), given.number<int>("k"));
  return 0;
}
