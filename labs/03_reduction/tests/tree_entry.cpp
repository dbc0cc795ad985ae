#include <cuda_runtime_api.h>

#include <array>

#include "harness/worker/entry.hpp"

// To host code, a kernel is a function whose address names it to the runtime.
void block_sums(const int* in, int* sums, size_t n);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  auto* in = given.buffer<int>("in");
  auto* sums = given.buffer<int>("sums");
  size_t n = given.number("n");
  if (n == 0) return 0;
  std::array<void*, 3> arguments{&in, &sums, &n};
  return cudaLaunchKernel(reinterpret_cast<const void*>(block_sums),
                          given.number<unsigned>("blocks"), given.number<unsigned>("threads"),
                          arguments.data(), 0, nullptr);
}
