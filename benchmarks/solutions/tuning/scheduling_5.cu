#include "supplied/hashing.cuh"

// Warps draw quarter jobs on their own, with no barriers, and run two chains for each lane.
__global__ void job_kernel(const uint32_t* __restrict__ rounds, const uint32_t* __restrict__ seeds,
                           uint32_t* __restrict__ keys, unsigned tickets, unsigned* counter) {
  const unsigned lane = threadIdx.x % 32;
  while (true) {
    unsigned ticket = 0;
    if (lane == 0) ticket = atomicAdd(counter, 1u);
    ticket = __shfl_sync(~0u, ticket, 0);
    if (ticket >= tickets) return;
    const unsigned job = ticket / 4, i = ticket * 64 + lane, count = rounds[job];
    uint32_t a = seeds[i], b = seeds[i + 32];
#pragma unroll 8
    for (unsigned round = 0; round < count; ++round) {
      a = stretch(a, job, 1);
      b = stretch(b, job, 1);
    }
    keys[i] = a;
    keys[i + 32] = b;
  }
}

void run_jobs(const uint32_t* rounds, const uint32_t* seeds, uint32_t* keys, int jobs,
              unsigned* counter) {
  if (jobs == 0) return;
  cudaMemsetAsync(counter, 0, sizeof(unsigned));
  job_kernel<<<(jobs < 528 ? jobs : 528), 256>>>(rounds, seeds, keys, 4u * jobs, counter);
}
