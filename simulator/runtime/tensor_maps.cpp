// cuTensorMapEncodeTiled, which is the driver's, and the runtime's call that finds it.
#include <cuda.h>
#include <fmt/format.h>

#include <cstring>

#include "simulator/isa/tensor_map.hpp"
#include "simulator/runtime/api.hpp"

namespace warplab::sim {
namespace {

static_assert(sizeof(TensorMap) <= sizeof(CUtensorMap));

constexpr std::uint64_t kAlignment = 16;

void check_dimension(const TensorMap& map, unsigned dimension, unsigned box, unsigned step) {
  const auto demand = [&](bool holds, const char* argument, std::uint64_t value, const char* rule) {
    require(holds, fmt::format("in dimension {}, its {} is {}, and must be {}.", dimension,
                               argument, value, rule));
  };
  const std::uint64_t length = map.lengths[dimension];
  const std::uint64_t pitch = map.pitches[dimension];
  demand(length >= 1 && length <= 1ULL << 32, "globalDim", length, "from 1 to 2^32");
  demand(dimension == 0 || (pitch % kAlignment == 0 && pitch < 1ULL << 40), "globalStrides", pitch,
         "a multiple of 16 bytes, and below 2^40");
  demand(box >= 1 && box <= 256, "boxDim", box, "from 1 to 256");
  demand(step >= 1 && step <= 8, "elementStrides", step, "from 1 to 8");
}

cudaError_t find_entry_point(const char* call, std::string_view symbol, void** function,
                             cudaDriverEntryPointQueryResult* status) {
  return api_call(call, [&] {
    if (symbol != "cuTensorMapEncodeTiled") throw Unsupported(fmt::format("the call {}", symbol));
    give(function, reinterpret_cast<void*>(cuTensorMapEncodeTiled));
    if (status != nullptr) *status = cudaDriverEntryPointSuccess;
  });
}

}  // namespace
}  // namespace warplab::sim

using namespace warplab::sim;

CUresult cuTensorMapEncodeTiled(CUtensorMap* tensorMap, CUtensorMapDataType tensorDataType,
                                cuuint32_t tensorRank, void* globalAddress,
                                const cuuint64_t* globalDim, const cuuint64_t* globalStrides,
                                const cuuint32_t* boxDim, const cuuint32_t* elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion /*only a hint*/,
                                CUtensorMapFloatOOBfill oobFill) {
  const cudaError_t error = api_call(__func__, [&] {
    require(tensorMap != nullptr, "the pointer for its result is null.");
    require(tensorRank >= 1 && tensorRank <= TensorMap::kMostDimensions,
            "its rank must be from 1 to 5.");
    if (tensorDataType > CU_TENSOR_MAP_DATA_TYPE_BFLOAT16 ||
        interleave != CU_TENSOR_MAP_INTERLEAVE_NONE || swizzle > CU_TENSOR_MAP_SWIZZLE_128B ||
        oobFill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE || elementStrides[0] > 1)
      throw Unsupported(
          "a tensor map that converts, interleaves, fills with NaN or skips elements of a row");
    TensorMap map{.address = reinterpret_cast<std::uintptr_t>(globalAddress),
                  .dimensions = static_cast<std::uint8_t>(tensorRank),
                  .element = static_cast<ElementFormat>(tensorDataType),
                  .swizzle_bytes = static_cast<std::uint8_t>(kAlignment << swizzle)};
    require(map.address % kAlignment == 0, "the tensor's address is not a multiple of 16 bytes.");
    for (unsigned i = 0; i < tensorRank; ++i) {
      map.lengths[i] = globalDim[i];
      map.pitches[i] = i > 0 ? globalStrides[i - 1] : bytes_of(map.element);
      check_dimension(map, i, boxDim[i], elementStrides[i]);
      map.steps[i] = static_cast<std::uint8_t>(elementStrides[i]);
      map.box[i] =
          static_cast<std::uint16_t>((boxDim[i] + elementStrides[i] - 1) / elementStrides[i]);
    }
    const unsigned row_bytes = map.box[0] * bytes_of(map.element);
    require(row_bytes % kAlignment == 0,
            fmt::format("a row of its box has {} bytes, which is no multiple of 16.", row_bytes));
    if (swizzle != CU_TENSOR_MAP_SWIZZLE_NONE) {
      require(row_bytes <= map.swizzle_bytes,
              fmt::format("a row of its box has {} bytes, and its swizzle allows {}. Copy a wider "
                          "tile as several boxes.",
                          row_bytes, map.swizzle_bytes));
    }
    *tensorMap = {};
    std::memcpy(tensorMap, &map, sizeof map);
  });
  return error == cudaSuccess ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// Not every toolkit declares both.
extern "C" cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** funcPtr,
                                               unsigned long long /*flags*/,
                                               cudaDriverEntryPointQueryResult* driverStatus) {
  return find_entry_point(__func__, symbol, funcPtr, driverStatus);
}

extern "C" cudaError_t cudaGetDriverEntryPointByVersion(
    const char* symbol, void** funcPtr, unsigned /*cudaVersion*/, unsigned long long /*flags*/,
    cudaDriverEntryPointQueryResult* driverStatus) {
  return find_entry_point(__func__, symbol, funcPtr, driverStatus);
}
