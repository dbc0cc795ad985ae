#include "harness/worker/entry.hpp"

void brighten(std::uint8_t* pixels, std::size_t n, std::uint8_t amount);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  brighten(given.buffer<std::uint8_t>("pixels"), given.number("n"),
           given.number<std::uint8_t>("amount"));
  return 0;
}
