#include "harness/worker/entry.hpp"

void life_bits(const uint32_t* start, uint32_t* result, uint32_t* scratch, int width, int height,
               int generations);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  life_bits(given.buffer<uint32_t>("start"), given.buffer<uint32_t>("result"),
            given.buffer<uint32_t>("scratch"), given.number<int>("width"),
            given.number<int>("height"), given.number<int>("generations"));
  return 0;
}
