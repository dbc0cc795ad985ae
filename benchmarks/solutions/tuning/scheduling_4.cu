#include "supplied/hashing.cuh"

constexpr int kChunk = 4;

// Each block takes a contiguous range of jobs, and each thread a run of a job's keys.
__global__ void job_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
                           int share) {
  const int begin = blockIdx.x * share;
  const int end = min(begin + share, jobs);
  for (int job = begin; job < end; ++job) {
    const int first = job * kKeysPerJob + threadIdx.x * kChunk;
    for (int i = first; i < first + kChunk; ++i) keys[i] = stretch(seeds[i], job, rounds[job]);
  }
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter) {
  if (jobs == 0) return;
  const int share = (jobs + 8191) / 8192;
  job_kernel<<<(jobs + share - 1) / share, kKeysPerJob / kChunk>>>(rounds, seeds, keys, jobs,
                                                                   share);
}
