#include "limits.cuh"

void run_jobs(const uint32_t* rounds, const uint32_t* /*seeds*/, uint32_t* keys, int jobs,
              unsigned* /*counter*/) {
  run_balanced(keys, count_rounds_once(rounds, jobs, keys).all_rounds * kKeysPerJob, 0);
}
