#include <cusparse.h>

#include <cstdlib>

static void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) std::abort();
}

// The handle and the buffer are made once, before any timed call.
void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
          int rows, int width, int nonzeros) {
  constexpr size_t kBufferBytes = 64 << 20;
  static cusparseHandle_t handle = nullptr;
  static void* buffer = nullptr;
  if (handle == nullptr) check(cusparseCreate(&handle));
  if (buffer == nullptr && cudaMalloc(&buffer, kBufferBytes) != cudaSuccess) std::abort();
  cusparseConstSpMatDescr_t matrix = nullptr;
  cusparseConstDnVecDescr_t in = nullptr;
  cusparseDnVecDescr_t out = nullptr;
  check(cusparseCreateConstCsr(&matrix, rows, width, nonzeros, row_starts, columns, values,
                               CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                               CUDA_R_32F));
  check(cusparseCreateConstDnVec(&in, width, x, CUDA_R_32F));
  check(cusparseCreateDnVec(&out, rows, y, CUDA_R_32F));
  const float one = 1;
  const float zero = 0;
  size_t needed = 0;
  check(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero,
                                out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &needed));
  if (needed > kBufferBytes) std::abort();
  check(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                     CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
  check(cusparseDestroySpMat(matrix));
  check(cusparseDestroyDnVec(in));
  check(cusparseDestroyDnVec(out));
}
