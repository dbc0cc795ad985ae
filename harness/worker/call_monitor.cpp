// Linked into every exercise library, where the linker's --wrap sends the student's calls here.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <utility>

#include "harness/worker/entry.hpp"

namespace {

warplab::MonitoredCalls seen;

bool is_on_device(const void* pointer) {
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
         attributes.type == cudaMemoryTypeDevice;
}

// The runtime does not always hold a copy to its stated direction, so look at the pointers.
void note_copy(const void* to, const void* from, std::size_t bytes) {
  if (is_on_device(from) && !is_on_device(to)) seen.bytes_to_host += bytes;
}

cudaError_t note_allocation(cudaError_t status) {
  seen.has_lacked_memory |= status == cudaErrorMemoryAllocation;
  return status;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {

void warplab_take_monitored_calls(warplab::MonitoredCalls& calls) {
  calls = std::exchange(seen, {});
}

decltype(cudaMallocPitch) __real_cudaMallocPitch;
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
  if (!is_on_device(to)) seen.bytes_to_host += bytes;
  return __real_cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind);
}

cudaError_t __wrap_cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind,
                                             cudaStream_t stream) {
  if (!is_on_device(to)) seen.bytes_to_host += bytes;
  return __real_cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, stream);
}

cudaError_t __wrap_cudaMalloc(void** pointer, size_t bytes) {
  return note_allocation(__real_cudaMalloc(pointer, bytes));
}

cudaError_t __wrap_cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return note_allocation(__real_cudaMallocAsync(pointer, bytes, stream));
}

cudaError_t __wrap_cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return note_allocation(__real_cudaMallocPitch(pointer, pitch, width, height));
}

// A real reset would free the job's buffers, and the test could then only guess what had happened.
cudaError_t __wrap_cudaDeviceReset() {
  const auto* const caller = static_cast<const char*>(__builtin_return_address(0));
  if (Dl_info library{}; dladdr(caller, &library) != 0)
    seen.reset_call = caller - 1 - static_cast<const char*>(library.dli_fbase);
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
