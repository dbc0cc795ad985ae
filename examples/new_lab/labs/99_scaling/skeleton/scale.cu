// scale() must set out[i] = 3 * in[i] for every i below n, which may be 0. Both are device
// pointers.
#include <cstddef>

void scale(const float* in, float* out, size_t n) {
  // TODO: write a kernel, and launch it.
}
