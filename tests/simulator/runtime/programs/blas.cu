// The cuBLAS calls that course code checks itself with, against plain loops.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cases.cuh"

constexpr int kM = 5, kN = 19, kK = 7, kStride = 20, kCells = kStride * kStride;
constexpr float kAlpha = 2, kBeta = -1;

// Small whole numbers, so that every type holds every result.
template <class T = float>
std::vector<T> matrix(int seed) {
  std::vector<T> values;
  for (int i = 0; i < kCells; ++i) values.push_back(T(float((i * i + seed * i) % 5 - 2)));
  return values;
}

float at(int seed, int row, int column, bool is_transposed = false) {
  return matrix(seed)[is_transposed ? row * kStride + column : column * kStride + row];
}

cublasHandle_t new_handle() {
  cublasHandle_t handle = nullptr;
  return cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS ? handle : nullptr;
}

// Outside the kM x kN corner, nothing may change.
template <class Expected>
bool holds(const DeviceArray<float>& result, const Expected& expected) {
  const std::vector<float> values = result.read();
  for (int i = 0; i < kCells; ++i) {
    const int row = i % kStride, column = i / kStride;
    if (values[i] != (row < kM && column < kN ? expected(row, column) : at(3, row, column)))
      return false;
  }
  return true;
}

template <class T, class Multiply>
bool multiplies(const Multiply& multiply) {
  const DeviceArray<T> a(matrix<T>(1)), b(matrix<T>(2));
  for (int ways = 0; ways < 4; ++ways) {
    const DeviceArray<float> c(matrix(3));
    const auto expected = [&](int row, int column) {
      float sum = 0;
      for (int k = 0; k < kK; ++k) sum += at(1, row, k, ways % 2) * at(2, k, column, ways / 2);
      return kAlpha * sum + kBeta * at(3, row, column);
    };
    if (multiply(cublasOperation_t(ways % 2), cublasOperation_t(ways / 2), a.data(), b.data(),
                 c.data()) != 0 ||
        !holds(c, expected))
      return false;
  }
  return true;
}

// In floats, the 1 would be lost.
CASE(dgemm, silent) {
  const DeviceArray<double> a(std::vector<double>{0x1p40, 1}), b(std::vector<double>{1, 1}),
      c(std::vector<double>{2});
  const double one = 1;
  return cublasDgemm(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 2, &one, a.data(), 1, b.data(),
                     2, &one, c.data(), 1) == 0 &&
         c.read()[0] == 0x1p40 + 3;
}

CASE(sgemm, silent) {
  return multiplies<float>([](auto op_a, auto op_b, float* a, float* b, float* c) {
    return cublasSgemm(new_handle(), op_a, op_b, kM, kN, kK, &kAlpha, a, kStride, b, kStride,
                       &kBeta, c, kStride);
  });
}

CASE(gemm_ex, silent) {
  const auto of_type = [](cudaDataType type) {
    return [=](auto op_a, auto op_b, void* a, void* b, float* c) {
      return cublasGemmEx(new_handle(), op_a, op_b, kM, kN, kK, &kAlpha, a, type, kStride, b, type,
                          kStride, &kBeta, c, CUDA_R_32F, kStride, CUBLAS_COMPUTE_32F,
                          CUBLAS_GEMM_DEFAULT);
    };
  };
  return multiplies<half>(of_type(CUDA_R_16F)) && multiplies<nv_bfloat16>(of_type(CUDA_R_16BF));
}

CASE(hgemm, silent) {
  const DeviceArray<half> a({half(1.F), half(2.F), half(3.F), half(4.F)}),
      b({half(5.F), half(6.F)}), c({half(1.F), half(2.F)});
  const half alpha = kAlpha, beta = kBeta;
  return cublasHgemm(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, 2, 1, 2, &alpha, a.data(), 2, b.data(),
                     2, &beta, c.data(), 2) == 0 &&
         float(c.read()[0]) == 45 && float(c.read()[1]) == 66;
}

CASE(batches, silent) {
  const DeviceArray<float> a({1, 2, 3, 4}), b({5, 6}), c({1, 2, 3});
  return cublasSgemmStridedBatched(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 2, &kAlpha,
                                   a.data(), 1, 2, b.data(), 2, 0, &kBeta, c.data(), 1, 2,
                                   2) == 0 &&
         c.read() == std::vector<float>{33, 2, 75} &&
         cublasGemmStridedBatchedEx(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 2, &kAlpha,
                                    a.data(), CUDA_R_32F, 1, 2, b.data(), CUDA_R_32F, 2, 0, &kBeta,
                                    c.data(), CUDA_R_32F, 1, 2, 2, CUBLAS_COMPUTE_32F,
                                    CUBLAS_GEMM_DEFAULT) == 0 &&
         c.read() == std::vector<float>{1, 2, 3};
}

CASE(settings, silent) {
  const cublasHandle_t handle = new_handle();
  cublasLtHandle_t light = nullptr;
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
  return cublasLtCreate(&light) == 0 && cublasLtDestroy(light) == 0 &&
         cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST) == 0 &&
         cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH) == 0 &&
         cublasGetMathMode(handle, &mode) == 0 && mode == CUBLAS_TF32_TENSOR_OP_MATH;
}

CASE(factors_on_device, unsupported) {
  const cublasPointerMode_t mode = CUBLAS_POINTER_MODE_DEVICE;
  return cublasSetPointerMode(new_handle(), mode) != 0;  // <- factors_on_device
}

CASE(sgeam, silent) {
  const DeviceArray<float> a(matrix(1)), b(matrix(2)), c(matrix(3));
  return cublasSgeam(new_handle(), CUBLAS_OP_T, CUBLAS_OP_N, kM, kN, &kAlpha, a.data(), kStride,
                     &kBeta, b.data(), kStride, c.data(), kStride) == 0 &&
         holds(c, [](int row, int column) {
           return kAlpha * at(1, row, column, true) + kBeta * at(2, row, column);
         });
}

CASE(saxpy, silent) {
  const DeviceArray<float> x({1, 2, 3}), y({10, 20, 30, 40, 50});
  return cublasSaxpy(new_handle(), 3, &kAlpha, x.data(), 1, y.data(), 2) == 0 &&
         y.read() == std::vector<float>{12, 20, 34, 40, 56};
}

CASE(row_stride, api_error) {
  const DeviceArray<float> a(kCells), c(kCells);
  return cublasSgeam(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, kN, kM, &kAlpha,  // <- row_stride
                     a.data(), kM, &kBeta, a.data(), kN, c.data(), kN) != 0;
}
