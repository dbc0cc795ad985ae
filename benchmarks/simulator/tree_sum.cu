// Prints the seconds that a shared-memory tree sum of N ints takes, from allocation to result.
#include <sys/resource.h>

#include <chrono>
#include <numeric>

#include "tests/simulator/differential/checked.cuh"

__global__ void tree_sum(const int* in, int* sums) {
  __shared__ int partial[256];
  const unsigned t = threadIdx.x;
  partial[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1 << 20;
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i) values[i] = i % 7;

  const auto start = std::chrono::steady_clock::now();
  const DeviceArray<int> in(values), sums{std::vector<int>(n / 256)};
  tree_sum<<<n / 256, 256>>>(in.data(), sums.data());
  const std::vector<int> parts = sums.read();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.4f %ld\n", taken.count(), usage.ru_maxrss / 1024);
  return std::accumulate(parts.begin(), parts.end(), 0) !=
         std::accumulate(values.begin(), values.end(), 0);
}
