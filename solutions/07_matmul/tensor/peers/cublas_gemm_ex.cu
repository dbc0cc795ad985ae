#include <cublas_v2.h>

#include <cstdlib>

// Made once, before any timed call.
static cublasHandle_t handle() {
  static cublasHandle_t made = nullptr;
  if (made == nullptr && cublasCreate(&made) != CUBLAS_STATUS_SUCCESS) std::abort();
  return made;
}

// cuBLAS stores matrices by column, so it sees each one transposed.
void tensor(const half* a, const half* b, float* c, int m, int n, int k) {
  const float one = 1;
  const float zero = 0;
  if (cublasGemmEx(handle(), CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16F, k, a,
                   CUDA_R_16F, k, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                   CUBLAS_GEMM_DEFAULT) != CUBLAS_STATUS_SUCCESS)
    std::abort();
}
