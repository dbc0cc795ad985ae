// expect: slow
// cause: repeated-work
// Each pass adds the element that lies twice as far back, so there are log2(n) whole passes.
#include <cstddef>
#include <utility>

constexpr unsigned kThreads = 256;

__global__ void add_earlier(const int* from, int* to, size_t n, size_t distance) {
  const size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

void scan(const int* in, int* out, size_t n, int* scratch) {
  int passes = 1;
  while (size_t{1} << passes < n) ++passes;
  // The two buffers take turns, and the last pass must write `out`.
  int* to = passes % 2 == 1 ? out : scratch;
  int* next = passes % 2 == 1 ? scratch : out;
  const int* from = in;
  for (int pass = 0; pass < passes; ++pass) {
    add_earlier<<<n / kThreads + 1, kThreads>>>(from, to, n, size_t{1} << pass);
    from = to;
    std::swap(to, next);
  }
}
