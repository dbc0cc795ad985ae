// Lab 02, exercise 4: derive keys for many customers, a few of whom ask for far more rounds.
//
// A job makes 256 keys. For every job j and key k, with i = j * 256 + k, run_jobs() must set
//     keys[i] = stretch(seeds[i], j, rounds[j]).
// jobs is from 0 to 2^22. counter is one word of scratch, which you need not use; it starts with
// junk in it. All pointers are device pointers. It is timed twice: with the long jobs at random
// positions, and at regular intervals.
//   - Each buffer starts at a multiple of 256 bytes, and none overlaps another.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
//
// The code below is correct, and gives all blocks equally many jobs, but not equal work.
#include "supplied/hashing.cuh"

__global__ void job_kernel(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys,
                           int jobs) {
  // TODO: hand out each job when a block slot is free, not all of them in advance.
  for (int job = blockIdx.x; job < jobs; job += gridDim.x) {
    const int i = job * kKeysPerJob + threadIdx.x;
    keys[i] = stretch(seeds[i], job, rounds[job]);
  }
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter) {
  job_kernel<<<1024, kKeysPerJob>>>(rounds, seeds, keys, jobs);
}
