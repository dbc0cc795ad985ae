// A block for each job. The card starts the next block wherever one ends, which balances the load.
#include "supplied/hashing.cuh"

__global__ void job_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys) {
  const int job = blockIdx.x;
  const int i = job * kKeysPerJob + threadIdx.x;
  keys[i] = stretch(seeds[i], job, rounds[job]);
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* /*counter*/) {
  if (jobs == 0) return;
  job_kernel<<<jobs, kKeysPerJob>>>(rounds, seeds, keys);
}
