// The m n k multiplications and additions, with no loads.
#include "multiplications.cuh"

void tiled(const float* /*a*/, const float* /*b*/, float* c, int m, int n, int k) {
  only_multiply(c, size_t(m) * n * k);
}
