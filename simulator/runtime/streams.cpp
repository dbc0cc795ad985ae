// Streams and events. All work is done when it is asked for, so there is never anything to wait
// for.
#include <chrono>

#include "simulator/runtime/api.hpp"

namespace warplab::sim {
namespace {

struct Handle {
  bool is_event = false;
  bool is_destroyed = false;
  bool is_timed = true;
  std::optional<std::chrono::steady_clock::time_point> recorded{};
};

// None is reused, so that one that has been destroyed stays recognisable.
std::map<const void*, std::unique_ptr<Handle>>& handles() {
  static auto& all =
      *new std::map<const void*, std::unique_ptr<Handle>>;  // outlives static destructors
  return all;
}

template <class Pointer>
cudaError_t create(const char* call, Pointer* result, Handle handle) {
  return api_call(call, [&] {
    auto made = std::make_unique<Handle>(handle);
    give(result, reinterpret_cast<Pointer>(made.get()));
    handles()[*result] = std::move(made);
  });
}

Handle& find(const void* pointer, bool is_event) {
  const auto found = handles().find(pointer);
  require(found != handles().end() && found->second->is_event == is_event &&
              !found->second->is_destroyed,
          std::string(is_event ? "its event" : "its stream") +
              " was never created, or has been destroyed.",
          cudaErrorInvalidResourceHandle);
  return *found->second;
}

}  // namespace

void check_stream(cudaStream_t stream) {
  if (stream != nullptr && stream != cudaStreamLegacy && stream != cudaStreamPerThread)
    find(stream, false);
}

}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaStreamCreate(cudaStream_t* pStream) { return create(__func__, pStream, {}); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned /*flags*/) {
  return create(__func__, pStream, {});
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned /*flags*/,
                                         int /*priority*/) {
  return create(__func__, pStream, {});
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call(__func__, [&] { find(stream, false).is_destroyed = true; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call(__func__, [&] { check_stream(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api_call(__func__, [&] { check_stream(stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    check_stream(stream);
    find(event, true);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    check_stream(stream);
    callback(stream, cudaSuccess, userData);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  return api_call(__func__, [&] {
    check_stream(stream);
    fn(userData);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return create(__func__, event, {.is_event = true});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create(__func__, event,
                {.is_event = true, .is_timed = (flags & cudaEventDisableTiming) == 0});
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(__func__, [&] { find(event, true).is_destroyed = true; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call(__func__, [&] {
    check_stream(stream);
    find(event, true).recorded = std::chrono::steady_clock::now();
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&] { find(event, true); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api_call(__func__, [&] { find(event, true); });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return api_call(__func__, [&] {
    const Handle& from = find(start, true);
    const Handle& to = find(end, true);
    require(from.recorded && to.recorded && from.is_timed && to.is_timed,
            "both events must have been recorded, and made with timing on.",
            cudaErrorInvalidResourceHandle);
    give(ms, std::chrono::duration<float, std::milli>(*to.recorded - *from.recorded).count());
  });
}
