// expect: wrong
// on-card: never-written
// on-simulator: never-written
// Every thread draws a ticket of its own, so each job gets one key instead of 256.
#include "supplied/hashing.cuh"

__global__ void job_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
                           unsigned* counter) {
  while (true) {
    const int job = atomicAdd(counter, 1);
    if (job >= jobs) return;
    const int i = job * kKeysPerJob + threadIdx.x;
    keys[i] = stretch(seeds[i], job, rounds[job]);
  }
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter) {
  if (cudaMemsetAsync(counter, 0, sizeof *counter) != cudaSuccess) return;
  job_kernel<<<min(jobs + 1, 1024), kKeysPerJob>>>(rounds, seeds, keys, jobs, counter);
}
