// Linked into every exercise library, where the linker's --wrap sends the student's calls here.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>
#include <utility>

#include "harness/worker/entry.hpp"

namespace {

warplab::MonitoredCalls seen;

std::map<const void*, const void*> host_arrays;
std::map<void*, std::uint64_t> allocations;  // of this call, with the places that made them

std::uint64_t place_in_library(const void* return_address) {
  const auto* const caller = static_cast<const char*>(return_address);
  Dl_info library{};
  return dladdr(caller, &library) != 0 ? caller - 1 - static_cast<const char*>(library.dli_fbase)
                                       : 0;
}

bool is_closed_to_host(const void* pointer) {
  const auto after = host_arrays.upper_bound(pointer);
  if (after != host_arrays.begin() && pointer < std::prev(after)->second) return true;
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
         attributes.type == cudaMemoryTypeDevice;
}

// The runtime does not always hold a copy to its stated direction, so look at the pointers.
void note_copy(const void* to, const void* from, std::size_t bytes) {
  if (!is_closed_to_host(to) && is_closed_to_host(from)) seen.bytes_to_host += bytes;
}

cudaError_t note_allocation(cudaError_t status, void* const* pointer, const void* return_address) {
  seen.has_lacked_memory |= status == cudaErrorMemoryAllocation;
  if (status == cudaSuccess && *pointer != nullptr)
    allocations[*pointer] = place_in_library(return_address);
  return status;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {

void warplab_name_host_arrays(const std::map<const void*, const void*>& arrays) {
  host_arrays = arrays;
}

void warplab_take_monitored_calls(warplab::MonitoredCalls& calls) {
  for (const auto& [pointer, place] : std::exchange(allocations, {}))
    seen.unfreed_call = std::max(seen.unfreed_call, place);
  calls = std::exchange(seen, {});
}

decltype(cudaMallocPitch) __real_cudaMallocPitch;
decltype(cudaFree) __real_cudaFree;
decltype(cudaFreeAsync) __real_cudaFreeAsync;
cudaError_t __real_cudaMalloc(void** pointer, size_t bytes);
cudaError_t __real_cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream);

decltype(cudaMemcpy) __real_cudaMemcpy;
decltype(cudaMemcpyAsync) __real_cudaMemcpyAsync;
decltype(cudaMemcpy2D) __real_cudaMemcpy2D;
decltype(cudaMemcpy2DAsync) __real_cudaMemcpy2DAsync;
decltype(cudaMemcpyFromSymbol) __real_cudaMemcpyFromSymbol;
decltype(cudaMemcpyFromSymbolAsync) __real_cudaMemcpyFromSymbolAsync;

cudaError_t __wrap_cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  note_copy(to, from, bytes);
  return __real_cudaMemcpy(to, from, bytes, kind);
}

cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  note_copy(to, from, bytes);
  return __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t __wrap_cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  note_copy(to, from, width * height);
  return __real_cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t __wrap_cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  note_copy(to, from, width * height);
  return __real_cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream);
}

cudaError_t __wrap_cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                        cudaMemcpyKind kind) {
  if (!is_closed_to_host(to)) seen.bytes_to_host += bytes;
  return __real_cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind);
}

cudaError_t __wrap_cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind,
                                             cudaStream_t stream) {
  if (!is_closed_to_host(to)) seen.bytes_to_host += bytes;
  return __real_cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, stream);
}

cudaError_t __wrap_cudaMalloc(void** pointer, size_t bytes) {
  return note_allocation(__real_cudaMalloc(pointer, bytes), pointer, __builtin_return_address(0));
}

cudaError_t __wrap_cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return note_allocation(__real_cudaMallocAsync(pointer, bytes, stream), pointer,
                         __builtin_return_address(0));
}

cudaError_t __wrap_cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return note_allocation(__real_cudaMallocPitch(pointer, pitch, width, height), pointer,
                         __builtin_return_address(0));
}

cudaError_t __wrap_cudaFree(void* pointer) {
  allocations.erase(pointer);
  return __real_cudaFree(pointer);
}

cudaError_t __wrap_cudaFreeAsync(void* pointer, cudaStream_t stream) {
  allocations.erase(pointer);
  return __real_cudaFreeAsync(pointer, stream);
}

// This is the one function of the driver that an exercise may call. A real program links -lcuda.
CUresult cuTensorMapEncodeTiled(CUtensorMap* tensorMap, CUtensorMapDataType tensorDataType,
                                cuuint32_t tensorRank, void* globalAddress,
                                const cuuint64_t* globalDim, const cuuint64_t* globalStrides,
                                const cuuint32_t* boxDim, const cuuint32_t* elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion,
                                CUtensorMapFloatOOBfill oobFill) {
  static void* found = nullptr;
#if CUDART_VERSION >= 12050
  if (found == nullptr)
    cudaGetDriverEntryPointByVersion(__func__, &found, 12000, cudaEnableDefault);
#else
  if (found == nullptr) cudaGetDriverEntryPoint(__func__, &found, cudaEnableDefault);
#endif
  if (found == nullptr) return CUDA_ERROR_NOT_FOUND;
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found)(
      tensorMap, tensorDataType, tensorRank, globalAddress, globalDim, globalStrides, boxDim,
      elementStrides, interleave, swizzle, l2Promotion, oobFill);
}

// A real reset would free the job's buffers, and the test could then only guess what had happened.
cudaError_t __wrap_cudaDeviceReset() {
  seen.reset_call = place_in_library(__builtin_return_address(0));
  return cudaSuccess;
}

// Every stream is made an ordinary one, which the timer's events on the default stream wait for.
cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return cudaStreamCreate(stream);
}

cudaError_t __wrap_cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/,
                                                int /*priority*/) {
  return cudaStreamCreate(stream);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
