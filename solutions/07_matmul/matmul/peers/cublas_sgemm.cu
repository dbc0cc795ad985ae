#include <cublas_v2.h>

#include <cstdlib>

// Made once, before any timed call.
static cublasHandle_t handle() {
  static cublasHandle_t made = nullptr;
  if (made == nullptr && cublasCreate(&made) != CUBLAS_STATUS_SUCCESS) std::abort();
  return made;
}

// cuBLAS stores matrices by column, so it sees each one transposed.
void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const float one = 1;
  const float zero = 0;
  if (cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n) !=
      CUBLAS_STATUS_SUCCESS)
    std::abort();
}
