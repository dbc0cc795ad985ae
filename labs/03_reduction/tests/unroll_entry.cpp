#include "harness/worker/entry.hpp"

int block_sums(const int* in, int* sums, std::size_t n, int loads);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  return block_sums(given.buffer<int>("in"), given.buffer<int>("sums"), given.number("n"),
                    given.number<int>("loads"));
}
