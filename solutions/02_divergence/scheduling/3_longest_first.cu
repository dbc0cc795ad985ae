// expect: passed
// Long jobs start first, and the short ones fill the gaps, so nothing long is left for the end.
#include "supplied/hashing.cuh"

constexpr uint32_t kLongRounds = 1024;
constexpr int kMostJobs = 1 << 22;
constexpr int kThreads = 128;
constexpr int kBlocksPerJob = kKeysPerJob / kThreads;

// These outlive a call, so two calls must not run at once.
__device__ int order[kMostJobs];
__device__ int long_jobs, short_jobs;

// Not a full sort: long jobs fill the list from the front, and short ones from the back.
__global__ void order_kernel(const uint32_t* rounds, int jobs) {
  const int job = blockIdx.x * blockDim.x + threadIdx.x;
  if (job >= jobs) return;
  if (rounds[job] >= kLongRounds) {
    order[atomicAdd(&long_jobs, 1)] = job;
  } else {
    order[jobs - 1 - atomicAdd(&short_jobs, 1)] = job;
  }
}

__global__ void job_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys) {
  if (blockIdx.x == 0 && threadIdx.x == 0) long_jobs = short_jobs = 0;  // for the next call
  const int job = order[blockIdx.x / kBlocksPerJob];
  const int i = job * kKeysPerJob + blockIdx.x % kBlocksPerJob * kThreads + threadIdx.x;
  keys[i] = stretch(seeds[i], job, rounds[job]);
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* /*counter*/) {
  if (jobs == 0) return;
  order_kernel<<<(jobs + 255) / 256, 256>>>(rounds, jobs);
  job_kernel<<<jobs * kBlocksPerJob, kThreads>>>(rounds, seeds, keys);
}
