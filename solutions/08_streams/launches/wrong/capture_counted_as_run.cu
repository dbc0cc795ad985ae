// expect: wrong
// on-card: never-written
// on-simulator: never-written
// It takes the captured steps to have run, but a capture only records them.
#include "supplied/given.cuh"

constexpr int kThreads = 256;
constexpr int kStepsInGraph = 32;  // even, so that each launch of the graph starts from `rod`

// A point at an end of the rod counts as its own missing neighbour.
__global__ void step_kernel(const unsigned* rod, const unsigned* heating, unsigned* next, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) next[i] = spread(rod[max(i - 1, 0)], rod[i], rod[min(i + 1, n - 1)]) + heating[i];
}

// The result is in `rod`.
void queue_steps(unsigned* rod, const unsigned* heating, unsigned* scratch, int n, int steps,
                 cudaStream_t stream) {
  const int blocks = (n + kThreads - 1) / kThreads;
  for (int step = 0; step < steps; ++step) {
    const bool is_even = step % 2 == 0;
    step_kernel<<<blocks, kThreads, 0, stream>>>(is_even ? rod : scratch, heating,
                                                 is_even ? scratch : rod, n);
  }
  CHECK(cudaGetLastError());
  if (steps % 2 != 0)
    CHECK(cudaMemcpyAsync(rod, scratch, n * sizeof(unsigned), cudaMemcpyDeviceToDevice, stream));
}

void launches(unsigned* rod, const unsigned* heating, unsigned* scratch, int n, int steps) {
  cudaStream_t stream = nullptr;  // the default stream cannot be captured
  CHECK(cudaStreamCreate(&stream));
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queue_steps(rod, heating, scratch, n, kStepsInGraph, stream);  // recorded, and not run
  CHECK(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t ready = nullptr;
  CHECK(cudaGraphInstantiate(&ready, graph, 0));

  for (int round = 1; round < steps / kStepsInGraph; ++round) CHECK(cudaGraphLaunch(ready, stream));
  queue_steps(rod, heating, scratch, n, steps % kStepsInGraph, stream);

  // Work that has been queued still runs.
  CHECK(cudaGraphExecDestroy(ready));
  CHECK(cudaGraphDestroy(graph));
  CHECK(cudaStreamDestroy(stream));
}
