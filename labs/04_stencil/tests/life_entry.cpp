#include "harness/worker/entry.hpp"

void life_step(const std::uint8_t* now, std::uint8_t* next, int width, int height);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  life_step(given.buffer<std::uint8_t>("now"), given.buffer<std::uint8_t>("next"),
            given.number<int>("width"), given.number<int>("height"));
  return 0;
}
