#include "harness/worker/entry.hpp"

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
          int rows, int width, int nonzeros);

std::int64_t warplab_entry(const warplab::Arguments& given) {
  spmv(given.buffer<int>("row_starts"), given.buffer<int>("columns"), given.buffer<float>("values"),
       given.buffer<float>("x"), given.buffer<float>("y"), given.number<int>("rows"),
       given.number<int>("width"), given.number<int>("nonzeros"));
  return 0;
}
