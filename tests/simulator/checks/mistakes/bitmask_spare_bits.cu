// expect: uninitialized-read
// Bits are set and cleared one by one in a new word, so its spare bits stay unwritten. The twin
// masks them off before counting.
#include "case.cuh"

__global__ void mark(const int* in, unsigned* valid) {
  unsigned bit = 1u << threadIdx.x;
  if (in[threadIdx.x])
    atomicOr(valid, bit);  // <-
  else
    atomicAnd(valid, ~bit);  // <-
}

__global__ void count(const unsigned* valid, int n, int* out) {
  unsigned word = *valid;  // <-
  if (kFixed) word &= (1u << n) - 1;
  *out = __popc(word);  // <-
}

int main() {
  unsigned* valid = unwritten<unsigned>(1);
  int* out = filled(1, 0);
  mark<<<1, 5>>>(filled(5, 1), valid);
  count<<<1, 1>>>(valid, 5, out);
  return verdict(out, 5);
}
