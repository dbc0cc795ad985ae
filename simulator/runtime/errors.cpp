#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "simulator/runtime/api.hpp"

namespace warplab::sim {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
cudaError_t sticky_error = cudaSuccess;

using ErrorText = std::pair<cudaError_t, const char*>;

// Every error of the toolkit's header.
constexpr std::array kNames{
#define WARPLAB_ERROR(code) ErrorText{code, #code},
#include "error_names.inc"
};

// The errors that the stand-in can return, and those that programs often test for.
constexpr std::array kTexts{
    ErrorText{cudaSuccess, "no error"},
    ErrorText{cudaErrorInvalidValue, "invalid argument"},
    ErrorText{cudaErrorMemoryAllocation, "out of memory"},
    ErrorText{cudaErrorInvalidConfiguration, "invalid configuration argument"},
    ErrorText{cudaErrorInvalidPitchValue, "invalid pitch argument"},
    ErrorText{cudaErrorInvalidSymbol, "invalid device symbol"},
    ErrorText{cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
    ErrorText{cudaErrorInvalidDeviceFunction, "invalid device function"},
    ErrorText{cudaErrorDevicesUnavailable, "CUDA-capable device(s) is/are busy or unavailable"},
    ErrorText{cudaErrorNoDevice, "no CUDA-capable device is detected"},
    ErrorText{cudaErrorInvalidDevice, "invalid device ordinal"},
    ErrorText{cudaErrorInvalidResourceHandle, "invalid resource handle"},
    ErrorText{cudaErrorNotReady, "device not ready"},
    ErrorText{cudaErrorIllegalAddress, "an illegal memory access was encountered"},
    ErrorText{cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
    ErrorText{cudaErrorAssert, "device-side assert triggered"},
    ErrorText{cudaErrorMisalignedAddress, "misaligned address"},
    ErrorText{cudaErrorLaunchFailure, "unspecified launch failure"},
    ErrorText{cudaErrorNotSupported, "operation not supported"},
    ErrorText{cudaErrorUnknown, "unknown error"},
};

const char* look_up(std::span<const ErrorText> table, cudaError_t code, const char* otherwise) {
  const auto found = std::ranges::find(table, code, &ErrorText::first);
  return found == table.end() ? otherwise : found->second;
}

std::recursive_mutex& api_mutex() {
  static auto& mutex = *new std::recursive_mutex;  // outlives static destructors
  return mutex;
}

std::optional<Finding>& unretried() {
  static auto& finding = *new std::optional<Finding>;
  return finding;
}

Finding finding_of(const std::string& name, const ApiError& error) {
  return {.kind = error.kind,
          .message =
              fmt::format("{} fails with {}: {}", name, cudaGetErrorName(error.code), error.reason),
          .subject = name,
          .call = runtime().call_stack()};
}

// The first call starts the driver. The first that is more than a question makes the GPU's context.
void start_up(const std::string& call) {
  static bool has_driver = false;
  static bool has_context = false;
  if (!std::exchange(has_driver, true)) host_clock::advance(runtime().card().driver_ns);
  if (has_context || call.starts_with("cudaGetDevice") || call.ends_with("Version") ||
      call == "cudaDeviceGetAttribute")
    return;
  has_context = true;
  host_clock::advance(runtime().card().context_ns);
}

}  // namespace

ApiLock::ApiLock() {
  api_mutex().lock();
  host_clock::stop();
}

ApiLock::~ApiLock() {
  host_clock::resume();
  api_mutex().unlock();
}

cudaError_t fail_unless_retried(const std::string& name, const ApiError& error) {
  unretried() = finding_of(name, error);
  return last_error = error.code;
}

void forgive_retry() { unretried().reset(); }

void report_unretried() {
  if (const std::optional<Finding> finding = std::exchange(unretried(), {}))
    runtime().report(*finding);
}

cudaError_t catch_errors(const std::string& name, const std::function<void()>& body) {
  const auto give_up = [&](const std::string& what) {
    runtime().report({.kind = FindingKind::unsupported,
                      .message = what,
                      .subject = what,
                      .call = runtime().call_stack()});
    return sticky_error = cudaErrorNotSupported;
  };
  try {
    body();
    return sticky_error;
  } catch (const ApiError& error) {
    runtime().report(finding_of(name, error));
    return error.code;
  } catch (const Unsupported& what) {
    return give_up(what.what());
  } catch (const std::bad_alloc&) {
    return give_up(name + ", for which this machine has too little memory");
  }
}

cudaError_t api_call(const std::string& name, const std::function<void()>& body) {
  const ApiLock lock;
  report_unretried();
  start_up(name);
  Runtime& own = runtime();
  const double start = host_clock::now();
  own.obstacle = Obstacle::none;
  const cudaError_t error = has_failed() ? sticky_error : catch_errors(name, body);
  // While one thread waits, another may queue work.
  static const std::thread::id first_thread = std::this_thread::get_id();
  own.has_several_threads |= std::this_thread::get_id() != first_thread;
  if (own.has_several_threads && own.obstacle == Obstacle::wait) own.obstacle = Obstacle::none;
  if (const double end = host_clock::now(); own.queues.on_timed && end > start)
    own.queues.on_timed(
        {name, Engine::host, 0, start, end, own.obstacle, end - start, own.call_stack()});
  return error == cudaSuccess ? error : last_error = error;
}

void set_sticky_error(cudaError_t code) { sticky_error = code; }

bool has_failed() { return sticky_error != cudaSuccess; }

}  // namespace warplab::sim

namespace sim = warplab::sim;

cudaError_t cudaPeekAtLastError() { return sim::last_error; }

cudaError_t cudaGetLastError() { return std::exchange(sim::last_error, cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) {
  return sim::look_up(sim::kNames, error, "unrecognized error code");
}

const char* cudaGetErrorString(cudaError_t error) {
  return sim::look_up(sim::kTexts, error, cudaGetErrorName(error));
}

// `grader nvcc` links this in the place of each library function that we lack.
extern "C" [[noreturn]] void warplab_refuse_call(const char* name) {
  sim::api_call(name, [&] { throw sim::Unsupported(std::string("the call ") + name); });
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}
