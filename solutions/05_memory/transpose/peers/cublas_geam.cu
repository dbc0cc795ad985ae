#include <cublas_v2.h>

#include <cstdlib>

// Made once, before any timed call.
static cublasHandle_t handle() {
  static cublasHandle_t made = nullptr;
  if (made == nullptr && cublasCreate(&made) != CUBLAS_STATUS_SUCCESS) std::abort();
  return made;
}

void transpose(const float* in, float* out, int rows, int columns) {
  const float one = 1;
  const float zero = 0;
  if (cublasSgeam(handle(), CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, in, columns, &zero, out,
                  rows, out, rows) != CUBLAS_STATUS_SUCCESS)
    std::abort();
}
