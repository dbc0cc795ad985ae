// student_a, lab 2 ex 4
// One block per job and let the GPU sort it out. Didn't need the counter?
#include "supplied/hashing.cuh"

__global__ void job_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys) {
  int idx = blockIdx.x * kKeysPerJob + threadIdx.x;
  keys[idx] = stretch(seeds[idx], blockIdx.x, rounds[blockIdx.x]);
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter) {
  if (jobs > 0) {
    job_kernel<<<jobs, kKeysPerJob>>>(rounds, seeds, keys);
  }
}
