// Each thread sums a run of 8; the sums are scanned recursively, and then each run.
#include <cstddef>

constexpr int kRun = 8;
constexpr int kThreads = 128;

__global__ void sum_runs(const int* in, int n, int* sums) {
  const int run = blockIdx.x * kThreads + threadIdx.x;
  if (run * kRun >= n) return;
  int total = 0;
  for (int j = 0; j < kRun; ++j) {
    if (run * kRun + j < n) total += in[run * kRun + j];
  }
  sums[run] = total;
}

__global__ void scan_runs(const int* in, int* out, int n, const int* scanned) {
  const int run = blockIdx.x * kThreads + threadIdx.x;
  if (run * kRun >= n) return;
  int total = run == 0 ? 0 : scanned[run - 1];
  for (int i = run * kRun; i < min(run * kRun + kRun, n); ++i) {
    total += in[i];
    out[i] = total;
  }
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  if (n == 0) return;
  const int runs = (n + kRun - 1) / kRun;
  const int blocks = (runs + kThreads - 1) / kThreads;
  if (runs > 1) {
    sum_runs<<<blocks, kThreads>>>(in, n, scratch);
    scan(scratch, scratch + runs, runs, scratch + 2 * runs);
  }
  scan_runs<<<blocks, kThreads>>>(in, out, n, scratch + runs);
}
