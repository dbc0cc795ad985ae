// Deals the jobs in advance, a contiguous run to each of 528 blocks.
#include "supplied/hashing.cuh"

__global__ void job_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
                           int each) {
  int first = blockIdx.x * each;
  int last = min(first + each, jobs);
  for (int j = first; j < last; j++) {
    int i = j * kKeysPerJob + threadIdx.x;
    keys[i] = stretch(seeds[i], j, rounds[j]);
  }
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter) {
  const int blocks = 528;
  job_kernel<<<blocks, kKeysPerJob>>>(rounds, seeds, keys, jobs, (jobs + blocks - 1) / blocks);
}
