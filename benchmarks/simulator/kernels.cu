// kernels NAME SIZE runs one kernel, checks its result, and prints the seconds of its best launch
// and the megabytes that the process took. "plain_add" is the same addition as a loop on the host.
#include <sys/resource.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "benchmarks/real_clock.hpp"
#include "cards/measure/checked.cuh"

constexpr int kTile = 16;

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float tile_a[kTile][kTile];
  __shared__ float tile_b[kTile][kTile];
  const int row = blockIdx.y * kTile + threadIdx.y;
  const int column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    tile_a[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    tile_b[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tile_a[threadIdx.y][k] * tile_b[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void add(const float* a, const float* b, float* sum, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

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

template <class T>
std::vector<T> small_numbers(size_t count) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = i % 7;
  return values;
}

template <class Run>
void print_best_time(int runs, const Run& run) {
  double best = 1e9;
  for (int i = 0; i < runs; ++i) {
    const double start = real_seconds();
    run();
    check(cudaDeviceSynchronize());
    best = std::min(best, real_seconds() - start);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.5f %ld\n", best, usage.ru_maxrss / 1024);
}

bool time_matmul(int n) {
  const std::vector<float> values = small_numbers<float>(n * n);
  const DeviceArray<float> a(values), c(values);
  const dim3 grid(n / kTile, n / kTile);
  print_best_time(3,
                  [&] { matmul<<<grid, dim3(kTile, kTile)>>>(a.data(), a.data(), c.data(), n); });
  float last = 0;
  for (int k = 0; k < n; ++k) last += values[(n - 1) * n + k] * values[k * n + n - 1];
  return c.read().back() == last;
}

bool time_add(size_t n, bool is_on_host) {
  const std::vector<float> a = small_numbers<float>(n), b = a;
  std::vector<float> sum(n);
  if (is_on_host) {
    print_best_time(3, [&] {
      for (size_t i = 0; i < n; ++i) sum[i] = a[i] + b[i];
    });
  } else {
    const DeviceArray<float> on_a(a), on_b(b), on_sum(sum);
    print_best_time(3, [&] { add<<<n / 256, 256>>>(on_a.data(), on_b.data(), on_sum.data(), n); });
    sum = on_sum.read();
  }
  return std::equal(a.begin(), a.end(), sum.begin(), [](float x, float y) { return 2 * x == y; });
}

// For the memory that the checks take. Every byte of an input is 0x3f, and the output is not set.
bool time_add_on_gpu(size_t n) {
  float* arrays[3];
  for (float*& array : arrays) check(cudaMalloc(&array, n * sizeof(float)));
  const auto [a, b, sum] = arrays;
  for (float* input : {a, b}) check(cudaMemset(input, 0x3f, n * sizeof(float)));
  print_best_time(1, [&] { add<<<n / 256, 256>>>(arrays[0], arrays[1], arrays[2], n); });
  float last_input = 0;
  float last_sum = 0;
  check(cudaMemcpy(&last_input, &a[n - 1], sizeof(float), cudaMemcpyDeviceToHost));
  check(cudaMemcpy(&last_sum, &sum[n - 1], sizeof(float), cudaMemcpyDeviceToHost));
  for (float* array : arrays) check(cudaFree(array));
  return last_sum == 2 * last_input;
}

// Once, since a first launch also pays for the checkers' memory.
bool time_tree_sum(int n) {
  const std::vector<int> values = small_numbers<int>(n);
  const DeviceArray<int> in(values), sums{std::vector<int>(n / 256)};
  print_best_time(1, [&] { tree_sum<<<n / 256, 256>>>(in.data(), sums.data()); });
  const std::vector<int> parts = sums.read();
  return std::accumulate(parts.begin(), parts.end(), 0) ==
         std::accumulate(values.begin(), values.end(), 0);
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string name = argv[1];
  const int n = std::atoi(argv[2]);
  const bool is_right = name == "matmul"       ? time_matmul(n)
                        : name == "add_on_gpu" ? time_add_on_gpu(n)
                        : name == "tree_sum"   ? time_tree_sum(n)
                                               : time_add(n, name == "plain_add");
  return is_right ? 0 : 1;
}
