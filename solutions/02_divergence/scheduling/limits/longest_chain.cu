// One warp runs the longest job, on a card that does nothing else.
#include "limits.cuh"

void run_jobs(const uint32_t* rounds, const uint32_t* /*seeds*/, uint32_t* keys, int jobs,
              unsigned* /*counter*/) {
  balanced_kernel<<<1, 32>>>(keys, count_rounds_once(rounds, jobs, keys).most_rounds, 0, 2);
}
