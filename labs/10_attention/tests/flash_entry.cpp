#include "harness/worker/entry.hpp"

struct __half;  // NOLINT(bugprone-reserved-identifier): CUDA's name for it

void flash(const __half* q, const __half* k, const __half* v, __half* out, int heads, int tokens);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  flash(given.buffer<__half>("q"), given.buffer<__half>("k"), given.buffer<__half>("v"),
        given.buffer<__half>("out"), given.number<int>("heads"), given.number<int>("tokens"));
  return 0;
}
