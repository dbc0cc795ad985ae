// cudaMemcpy and cudaMemset in all their forms, but for those of CUDA arrays.
#include "simulator/ptx/names.hpp"
#include "simulator/runtime/copies.hpp"
#include "simulator/runtime/streams.hpp"

namespace warplab::sim {
namespace {

using OptionalStream = std::optional<cudaStream_t>;

Region& variable_of(const void* symbol) {
  const auto found = runtime().variables.find(symbol);
  require(found != runtime().variables.end(),
          "its symbol is no __device__ or __constant__ variable. Pass the variable itself: not its "
          "name in quotes, and not its address.",
          cudaErrorInvalidSymbol);
  const auto& [file, name] = found->second;
  const std::map<std::string, Region*>& variables = runtime().load(*file).variables;
  if (!variables.contains(name))
    throw Unsupported("the variable " + plain_name(name) + ", which is in another file");
  return *variables.at(name);
}

cudaError_t copy_rows(const char* call, const Rows& to, const Rows& from, std::size_t width,
                      std::size_t height, cudaMemcpyKind kind, OptionalStream stream) {
  return make_copy(call, stream, [&] {
    require(width <= to.pitch && width <= from.pitch, "a row is wider than its pitch.",
            height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
    return Copy{to, from, {width, height, 1}, kind};
  });
}

cudaError_t set_rows(const char* call, const Rows& to, int value, cudaExtent extent,
                     OptionalStream stream) {
  return api_call(call, [&] {
    Command command = set_command(call, to, extent, value, 1);
    const bool waits = !stream && !command.host_spans.empty();
    submit(stream.value_or(nullptr), std::move(command), cudaGraphNodeTypeMemset);
    if (waits) wait_for(nullptr);
  });
}

cudaError_t copy_symbol(const char* call, const void* symbol, const void* other, std::size_t bytes,
                        std::size_t offset, cudaMemcpyKind kind, bool is_to_symbol,
                        OptionalStream stream) {
  return make_copy(call, stream, [&] {
    const Rows variable{static_cast<const char*>(variable_of(symbol).pointer()) + offset};
    return is_to_symbol ? Copy{variable, {other}, {bytes, 1, 1}, kind}
                        : Copy{{other}, variable, {bytes, 1, 1}, kind};
  });
}

}  // namespace
}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return copy_rows(__func__, {dst, count}, {src, count}, count, 1, kind, {});
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_rows(__func__, {dst, count}, {src, count}, count, 1, kind, stream);
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy_rows(__func__, {dst, dpitch}, {src, spitch}, width, height, kind, {});
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows(__func__, {dst, dpitch}, {src, spitch}, width, height, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) {
  return make_copy(__func__, {}, [&] { return copy_of_box(*p); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
  return make_copy(__func__, stream, [&] { return copy_of_box(*p); });
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return set_rows(__func__, {devPtr}, value, {count, 1, 1}, {});
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return set_rows(__func__, {devPtr}, value, {count, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return set_rows(__func__, {devPtr, pitch}, value, {width, height, 1}, {});
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return set_rows(__func__, {devPtr, pitch}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
  return set_rows(__func__, {pitchedDevPtr.ptr, pitchedDevPtr.pitch, pitchedDevPtr.ysize}, value,
                  extent, {});
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_symbol(__func__, symbol, src, count, offset, kind, true, {});
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, symbol, src, count, offset, kind, true, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_symbol(__func__, symbol, dst, count, offset, kind, false, {});
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, symbol, dst, count, offset, kind, false, stream);
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
  return api_call(__func__, [&] { give(devPtr, variable_of(symbol).pointer()); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return api_call(__func__, [&] { give(size, variable_of(symbol).bytes); });
}
