#include "harness/worker/entry.hpp"

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  run_jobs(given.buffer<uint32_t>("rounds"), given.buffer<uint32_t>("seeds"),
           given.buffer<uint32_t>("keys"), given.number<int>("jobs"),
           given.buffer<unsigned>("counter"));
  return 0;
}
