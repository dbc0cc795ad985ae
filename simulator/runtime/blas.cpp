// The cuBLAS calls that course code checks itself with. They run on the host, as work of their
// stream. The types are those of cuBLAS's binary interface, since not every toolkit has its header.
#include <fmt/format.h>
#include <library_types.h>

#include <atomic>
#include <cmath>

#include "simulator/isa/small_floats.hpp"
#include "simulator/isa/vectorised.hpp"
#include "simulator/runtime/copies.hpp"
#include "simulator/runtime/streams.hpp"

namespace warplab::sim {
namespace {

enum Status : int {
  kSuccess = 0,
  kNotInitialized = 1,
  kInvalidValue = 7,
  kExecutionFailed = 13
};  // NOLINT(performance-enum-size)
constexpr int kComputeInHalves = 64;

struct Blas {
  static constexpr const char* kName = "handle";
  static constexpr cudaError_t kError = cudaErrorInvalidResourceHandle;

  cudaStream_t stream = nullptr;
  int math_mode = 0;
};

struct BlasLt {
  static constexpr const char* kName = "handle";
  static constexpr cudaError_t kError = Blas::kError;
};

Handles<Blas>& blas_handles() { return Handles<Blas>::all(); }

Status blas_call(const char* name, const std::function<void()>& body) {
  const ApiLock lock;
  const cudaError_t error = has_failed() ? cudaErrorLaunchFailure : catch_errors(name, body);
  return error == cudaSuccess             ? kSuccess
         : error == Blas::kError          ? kNotInitialized
         : error == cudaErrorInvalidValue ? kInvalidValue
                                          : kExecutionFailed;
}

// An operand as the call uses it. In memory, its columns are `stride` elements apart, or its rows
// if it is transposed.
struct Operand {
  const char* name;
  const void* start;
  int rows;
  int columns;
  int stride;
  int is_transposed = 0;
  cudaDataType type = CUDA_R_32F;

  std::size_t element_bytes() const { return type == CUDA_R_64F ? 8 : type == CUDA_R_32F ? 4 : 2; }
  std::size_t lines() const { return is_transposed != 0 ? rows : columns; }
  std::size_t length() const { return is_transposed != 0 ? columns : rows; }
  std::size_t bytes() const {
    return rows * std::int64_t{columns} == 0
               ? 0
               : ((lines() - 1) * stride + length()) * element_bytes();
  }

  Location check() const {
    if (type != CUDA_R_64F && type != CUDA_R_32F && type != CUDA_R_16F && type != CUDA_R_16BF)
      throw Unsupported("cuBLAS on other types than double, float, half and bfloat16");
    require(rows >= 0 && columns >= 0, "a size is negative.");
    require(stride >= std::max(static_cast<int>(length()), 1),
            fmt::format("the leading dimension of {} is {}, but its columns have {} elements. "
                        "cuBLAS stores matrices column by column.",
                        name, stride, length()));
    const Location at = bytes() == 0 ? Location() : locate(start, bytes());
    require(bytes() == 0 || at.region != nullptr,
            fmt::format("{} is in the host's memory. Copy it to the device first.", name));
    return at;
  }

  // visit(its bytes, its index in a matrix with no gaps)
  template <class Visit>
  void for_each_element(Footprint* footprint, Footprint::Use use, const Visit& visit) const {
    const Location at = check();
    if (use == Footprint::Use::writes && at.region != nullptr)
      runtime().done.note_write(*at.region);
    for (std::size_t line = 0; at.region != nullptr && line < lines(); ++line) {
      const std::size_t offset = line * stride * element_bytes();
      if (footprint != nullptr)
        footprint->add(*at.region, at.offset + offset, length() * element_bytes(), use);
      if (use == Footprint::Use::writes)
        runtime().simulator.note_host_write(*at.region, at.offset + offset,
                                            length() * element_bytes());
      for (std::size_t i = 0; i < length(); ++i)
        visit(at.data + offset + i * element_bytes(),
              is_transposed != 0 ? i * rows + line : line * rows + i);
    }
  }

  // As cuBLAS does, it leaves the memory alone if the factor is 0.
  template <class Real>
  std::vector<Real> read(Real factor, Footprint* footprint) const {
    std::vector<Real> values(static_cast<std::size_t>(rows) * columns);
    if (factor == 0) return values;
    for_each_element(
        footprint, Footprint::Use::reads, [&](const std::uint8_t* bytes, std::size_t index) {
          std::uint16_t bits = 0;
          std::memcpy(element_bytes() == sizeof bits ? static_cast<void*>(&bits) : &values[index],
                      bytes, element_bytes());
          if (element_bytes() == sizeof bits)
            values[index] = type == CUDA_R_16F ? from_half(bits) : from_bfloat16(bits);
        });
    return values;
  }

  template <class Real>
  void write_sum(Real alpha, const std::vector<Real>& a, Real beta, const std::vector<Real>& b,
                 Footprint* footprint) const {
    for_each_element(
        footprint, Footprint::Use::writes, [&](std::uint8_t* bytes, std::size_t index) {
          const Real value = std::fma(alpha, a[index], beta * b[index]);
          const bool is_small = element_bytes() < sizeof value;
          const std::uint32_t bits =
              is_small ? rounded(value, type == CUDA_R_16F ? kHalf : kBfloat16) : 0;
          std::memcpy(bytes, is_small ? static_cast<const void*>(&bits) : &value, element_bytes());
        });
  }
};

// The time is that of moving each operand once, or of the arithmetic if that takes longer.
void submit_work(const char* call, const void* handle, const std::vector<Operand>& operands,
                 double multiplications, const std::function<void(Footprint*)>& work) {
  Command command = command_for(
      call, [=](Footprint* footprint) { catch_errors(call, [&] { work(footprint); }); });
  std::uint64_t bytes = 0;
  for (const Operand& operand : operands) {
    const Location at = operand.check();
    bytes += operand.bytes();
    if (at.region != nullptr && !at.is_on_device())
      command.host_spans.push_back({at.region, at.offset, operand.bytes()});
  }
  constexpr double kShareOfPeak = 0.8;
  const Card& card = runtime().card();
  const double lanes = operands[0].type == CUDA_R_64F   ? card.fp64_lanes
                       : operands[0].type == CUDA_R_32F ? kShareOfPeak * card.fp32_lanes
                                                        : card.tensor_lanes;
  command.cost = cost_on_device(card, bytes);
  command.cost.nanoseconds =
      std::max(command.cost.nanoseconds, multiplications / (lanes * card.sms) * card.cycle_ns());
  submit(blas_handles()[handle].stream, std::move(command), cudaGraphNodeTypeKernel);
}

constexpr std::size_t kColumnsAtOnce = 16;

template <class Real>
void add_scaled(Real* to, const Real* from, Real factor, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) to[i] = std::fma(from[i], factor, to[i]);
}

template <class Real>
std::vector<Real> product_of(const std::vector<Real>& a, const std::vector<Real>& b, std::size_t m,
                             std::size_t n, std::size_t k) {
  constexpr std::size_t kRowsAtOnce = 256;
  const auto add = vectorised<add_scaled<Real>>();
  std::vector<Real> product(m * n);
  std::atomic<std::size_t> next = 0;
  Simulator& simulator = runtime().simulator;
  simulator.crew.run(std::max(simulator.settings.cores, 1U), [&](unsigned /*core*/) {
    for (std::size_t first = 0; (first = next.fetch_add(kColumnsAtOnce)) < n;) {
      for (std::size_t row = 0; row < m; row += kRowsAtOnce) {
        for (std::size_t i = 0; i < k; ++i) {
          for (std::size_t column = first; column < std::min(first + kColumnsAtOnce, n); ++column)
            add(&product[column * m + row], &a[i * m + row], b[column * k + i],
                std::min(kRowsAtOnce, m - row));
        }
      }
    }
  });
  return product;
}

template <class Real>
Status multiply(const char* call, const void* handle, Real alpha, const Operand& a,
                const Operand& b, Real beta, const Operand& c) {
  return blas_call(call, [&] {
    for (const Operand* operand : {&a, &b, &c}) {
      if ((operand->type == CUDA_R_64F) != std::is_same_v<Real, double>)
        throw Unsupported(std::string(call) + " on doubles");
    }
    submit_work(call, handle, {a, b, c}, static_cast<double>(c.rows) * c.columns * a.columns,
                [=](Footprint* footprint) {
                  c.write_sum(alpha,
                              product_of(a.read(alpha, footprint), b.read(alpha, footprint), c.rows,
                                         c.columns, a.columns),
                              beta, c.read(beta, footprint), footprint);
                });
  });
}

// Each operand's matrices are that many elements apart.
Status multiply_batch(const char* call, const void* handle, float alpha, const Operand& a,
                      const Operand& b, float beta, const Operand& c,
                      const std::array<long long, 3>& steps, int count) {
  Status status = blas_call(call, [&] {
    blas_handles()[handle];
    require(count >= 0, "the number of matrices is negative.");
  });
  for (int i = 0; i < count && status == kSuccess; ++i) {
    const auto nth = [&](Operand operand, long long step) {
      operand.start = static_cast<const char*>(operand.start) +
                      i * step * static_cast<long long>(operand.element_bytes());
      return operand;
    };
    status =
        multiply(call, handle, alpha, nth(a, steps[0]), nth(b, steps[1]), beta, nth(c, steps[2]));
  }
  return status;
}

float factor_at(const void* value, int compute_type) {
  return compute_type / 2 == kComputeInHalves / 2
             ? from_half(*static_cast<const std::uint16_t*>(value))
             : *static_cast<const float*>(value);
}

Status add(const char* call, const void* handle, float alpha, const Operand& a, float beta,
           const Operand& b, const Operand& c) {
  return blas_call(call, [&] {
    submit_work(
        call, handle, {alpha != 0 ? a : c, beta != 0 ? b : c, c}, 0, [=](Footprint* footprint) {
          c.write_sum(alpha, a.read(alpha, footprint), beta, b.read(beta, footprint), footprint);
        });
  });
}

Status transfer(const char* call, int length, int lines, int element_bytes, const void* from,
                int from_stride, void* to, int to_stride) {
  const auto bytes = [&](int elements) {
    return static_cast<std::size_t>(elements) * element_bytes;
  };
  // A vector with no gaps is one row.
  const bool is_whole = length == from_stride && length == to_stride;
  const cudaExtent extent{bytes(length) * (is_whole ? lines : 1),
                          is_whole ? 1 : static_cast<std::size_t>(lines), 1};
  const auto describe = [&] {
    return Copy{{to, bytes(to_stride)}, {from, bytes(from_stride)}, extent, cudaMemcpyDefault};
  };
  // Unlike cudaMemcpy, these calls are not documented to return early.
  return make_copy(call, {}, describe) == cudaSuccess
             ? blas_call(call, [] { wait_for(cudaStream_t{}); })
             : kInvalidValue;
}

}  // namespace

extern "C" {

int cublasCreate_v2(void** handle) {
  return blas_call("cublasCreate", [&] { blas_handles().create(handle, {}); });
}

int cublasDestroy_v2(void* handle) {
  return blas_call("cublasDestroy", [&] {
    blas_handles().destroy(handle);
    wait_for_device();
  });
}

int cublasSetStream_v2(void* handle, cudaStream_t stream) {
  return blas_call("cublasSetStream", [&] { blas_handles()[handle].stream = stream; });
}

int cublasGetStream_v2(void* handle, cudaStream_t* stream) {
  return blas_call("cublasGetStream", [&] { give(stream, blas_handles()[handle].stream); });
}

// Every mode allows what is done here, which is to add in floats.
int cublasSetMathMode(void* handle, int mode) {
  return blas_call(__func__, [&] { blas_handles()[handle].math_mode = mode; });
}

// The header's overload of cublasGemmEx for older code asks for this.
int cublasGetMathMode(void* handle, int* mode) {
  return blas_call(__func__, [&] { give(mode, blas_handles()[handle].math_mode); });
}

int cublasSetAtomicsMode(void* handle, int /*mode*/) {
  return blas_call(__func__, [&] { blas_handles()[handle]; });
}

int cublasSetWorkspace_v2(void* handle, void* /*workspace*/, std::size_t /*bytes*/) {
  return blas_call("cublasSetWorkspace", [&] { blas_handles()[handle]; });
}

int cublasSetPointerMode_v2(void* handle, int mode) {
  return blas_call("cublasSetPointerMode", [&] {
    blas_handles()[handle];
    if (mode != 0) throw Unsupported("cuBLAS with alpha and beta in device memory");
  });
}

int cublasGetPointerMode_v2(void* handle, int* mode) {
  return blas_call("cublasGetPointerMode", [&] {
    blas_handles()[handle];
    give(mode, 0);
  });
}

int cublasLtCreate(void** handle) {
  return blas_call(__func__, [&] { Handles<BlasLt>::all().create(handle, {}); });
}

int cublasLtDestroy(void* handle) {
  return blas_call(__func__, [&] {
    Handles<BlasLt>::all().destroy(handle);
    wait_for_device();
  });
}

const char* cublasGetStatusName(int status) {
  return status == kSuccess           ? "CUBLAS_STATUS_SUCCESS"
         : status == kNotInitialized  ? "CUBLAS_STATUS_NOT_INITIALIZED"
         : status == kInvalidValue    ? "CUBLAS_STATUS_INVALID_VALUE"
         : status == kExecutionFailed ? "CUBLAS_STATUS_EXECUTION_FAILED"
                                      : "<unknown>";
}

const char* cublasGetStatusString(int status) {
  return status == kSuccess ? "the operation completed successfully" : "the operation failed";
}

int cublasSetMatrix(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                    int ldb) {
  return transfer(__func__, rows, columns, element_bytes, a, lda, b, ldb);
}

int cublasGetMatrix(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                    int ldb) {
  return transfer(__func__, rows, columns, element_bytes, a, lda, b, ldb);
}

int cublasSetVector(int n, int element_bytes, const void* x, int incx, void* y, int incy) {
  return transfer(__func__, 1, n, element_bytes, x, incx, y, incy);
}

int cublasGetVector(int n, int element_bytes, const void* x, int incx, void* y, int incy) {
  return transfer(__func__, 1, n, element_bytes, x, incx, y, incy);
}

int cublasSgemm_v2(void* handle, int transa, int transb, int m, int n, int k, const float* alpha,
                   const float* a, int lda, const float* b, int ldb, const float* beta, float* c,
                   int ldc) {
  return multiply("cublasSgemm", handle, *alpha, {"A", a, m, k, lda, transa},
                  {"B", b, k, n, ldb, transb}, *beta, {"C", c, m, n, ldc});
}

int cublasDgemm_v2(void* handle, int transa, int transb, int m, int n, int k, const double* alpha,
                   const double* a, int lda, const double* b, int ldb, const double* beta,
                   double* c, int ldc) {
  return multiply("cublasDgemm", handle, *alpha, {"A", a, m, k, lda, transa, CUDA_R_64F},
                  {"B", b, k, n, ldb, transb, CUDA_R_64F}, *beta,
                  {"C", c, m, n, ldc, 0, CUDA_R_64F});
}

int cublasGemmEx(void* handle, int transa, int transb, int m, int n, int k, const void* alpha,
                 const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                 int ldb, const void* beta, void* c, cudaDataType c_type, int ldc, int compute_type,
                 int /*algorithm*/) {
  return multiply(__func__, handle, factor_at(alpha, compute_type),
                  {"A", a, m, k, lda, transa, a_type}, {"B", b, k, n, ldb, transb, b_type},
                  factor_at(beta, compute_type), {"C", c, m, n, ldc, 0, c_type});
}

int cublasHgemm(void* handle, int transa, int transb, int m, int n, int k, const void* alpha,
                const void* a, int lda, const void* b, int ldb, const void* beta, void* c,
                int ldc) {
  return multiply(__func__, handle, factor_at(alpha, kComputeInHalves),
                  {"A", a, m, k, lda, transa, CUDA_R_16F}, {"B", b, k, n, ldb, transb, CUDA_R_16F},
                  factor_at(beta, kComputeInHalves), {"C", c, m, n, ldc, 0, CUDA_R_16F});
}

int cublasSgemmStridedBatched(void* handle, int transa, int transb, int m, int n, int k,
                              const float* alpha, const float* a, int lda, long long a_step,
                              const float* b, int ldb, long long b_step, const float* beta,
                              float* c, int ldc, long long c_step, int count) {
  return multiply_batch(__func__, handle, *alpha, {"A", a, m, k, lda, transa},
                        {"B", b, k, n, ldb, transb}, *beta, {"C", c, m, n, ldc},
                        {a_step, b_step, c_step}, count);
}

int cublasGemmStridedBatchedEx(void* handle, int transa, int transb, int m, int n, int k,
                               const void* alpha, const void* a, cudaDataType a_type, int lda,
                               long long a_step, const void* b, cudaDataType b_type, int ldb,
                               long long b_step, const void* beta, void* c, cudaDataType c_type,
                               int ldc, long long c_step, int count, int compute_type,
                               int /*algorithm*/) {
  return multiply_batch(__func__, handle, factor_at(alpha, compute_type),
                        {"A", a, m, k, lda, transa, a_type}, {"B", b, k, n, ldb, transb, b_type},
                        factor_at(beta, compute_type), {"C", c, m, n, ldc, 0, c_type},
                        {a_step, b_step, c_step}, count);
}

int cublasSgeam(void* handle, int transa, int transb, int m, int n, const float* alpha,
                const float* a, int lda, const float* beta, const float* b, int ldb, float* c,
                int ldc) {
  return add(__func__, handle, *alpha, {"A", a, m, n, lda, transa}, *beta,
             {"B", b, m, n, ldb, transb}, {"C", c, m, n, ldc});
}

int cublasSaxpy_v2(void* handle, int n, const float* alpha, const float* x, int incx, float* y,
                   int incy) {
  if (incx <= 0 || incy <= 0)
    return blas_call("cublasSaxpy",
                     [] { throw Unsupported("cublasSaxpy with an increment below 1"); });
  // With no gaps, one column is much quicker than one row.
  const auto vector = [&](const char* name, const float* start, int step) {
    return step == 1 ? Operand{name, start, 1, std::max(n, 0), std::max(n, 1), 1}
                     : Operand{name, start, 1, std::max(n, 0), step};
  };
  return add("cublasSaxpy", handle, *alpha, vector("x", x, incx), 1, vector("y", y, incy),
             vector("y", y, incy));
}

}  // extern "C"

}  // namespace warplab::sim
