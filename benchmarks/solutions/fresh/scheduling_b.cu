// A queue from which each block draws 8 jobs at a time.
#include "supplied/hashing.cuh"

constexpr int kBatch = 8;

__global__ void job_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
                           unsigned* counter) {
  __shared__ int drawn;
  while (true) {
    if (threadIdx.x == 0) drawn = atomicAdd(counter, kBatch);
    __syncthreads();
    const int first = drawn;
    __syncthreads();
    if (first >= jobs) break;
    for (int job = first; job < first + kBatch && job < jobs; ++job) {
      const int i = job * kKeysPerJob + threadIdx.x;
      keys[i] = stretch(seeds[i], job, rounds[job]);
    }
  }
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter) {
  cudaMemsetAsync(counter, 0, sizeof(unsigned));
  job_kernel<<<800, kKeysPerJob>>>(rounds, seeds, keys, jobs, counter);
}
