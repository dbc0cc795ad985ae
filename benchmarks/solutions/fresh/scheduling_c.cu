// A thread for every key, in blocks of half a job, left to the block scheduler.
#include "supplied/hashing.cuh"

__global__ void key_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int job = i / kKeysPerJob;
  keys[i] = stretch(seeds[i], job, rounds[job]);
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter) {
  if (jobs > 0) key_kernel<<<2 * jobs, kKeysPerJob / 2>>>(rounds, seeds, keys);
}
