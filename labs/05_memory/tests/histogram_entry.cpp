#include "harness/worker/entry.hpp"

void histogram(const std::uint8_t* in, std::size_t n, unsigned* counts);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  histogram(given.buffer<std::uint8_t>("in"), given.number("n"), given.buffer<unsigned>("counts"));
  return 0;
}
