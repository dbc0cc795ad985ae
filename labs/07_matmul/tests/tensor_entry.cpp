#include "harness/worker/entry.hpp"

struct __half;  // NOLINT(bugprone-reserved-identifier): CUDA's name for it

void tensor(const __half* a, const __half* b, float* c, int m, int n, int k);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  tensor(given.buffer<__half>("a"), given.buffer<__half>("b"), given.buffer<float>("c"),
         given.number<int>("m"), given.number<int>("n"), given.number<int>("k"));
  return 0;
}
