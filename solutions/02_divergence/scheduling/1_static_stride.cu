// expect: slow
// cause: imbalance
// Jobs are dealt out in advance, so the block that was dealt the most long ones ends last.
#include "supplied/hashing.cuh"

__global__ void deal_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs) {
  for (int job = blockIdx.x; job < jobs; job += gridDim.x) {
    const int i = job * kKeysPerJob + threadIdx.x;
    keys[i] = stretch(seeds[i], job, rounds[job]);
  }
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* /*counter*/) {
  deal_jobs<<<1024, kKeysPerJob>>>(rounds, seeds, keys, jobs);
}
