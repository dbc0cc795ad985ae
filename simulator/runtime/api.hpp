// What all of the stand-in's cuda* functions share: the lock, the last error, and their findings.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <mutex>

#include "simulator/runtime/host_clock.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warplab::sim {

// Thrown inside a call to make it fail as the real runtime would.
struct ApiError {
  cudaError_t code;
  std::string reason;
  FindingKind kind = FindingKind::api_error;
};

inline void require(bool condition, const std::string& reason,
                    cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw ApiError{code, reason};
}

// One thread at a time is inside the runtime, and meanwhile the host's clock stands still.
class ApiLock {
 public:
  ApiLock();
  ~ApiLock();
  ApiLock(const ApiLock&) = delete;
  ApiLock& operator=(const ApiLock&) = delete;
};

// Whether this thread's call comes from code that was compiled for per-thread default streams.
inline thread_local bool has_own_default_stream = false;

// Turns what the body throws into findings, and returns the error.
cudaError_t catch_errors(const std::string& name, const std::function<void()>& body);

// Runs the body of the call `name`. A failure is a finding, whether or not the program checks it.
cudaError_t api_call(const std::string& name, const std::function<void()>& body);

// Makes the error that the call is about to return a finding, unless the program's next call asks
// again. Returns its code.
cudaError_t fail_unless_retried(const std::string& name, const ApiError& error);
void forgive_retry();
void report_unretried();

inline void require_flags(unsigned flags, unsigned known) {
  require((flags & ~known) == 0, "its flags are not among those that this call takes.");
}

template <class T>
void give(T* result, const std::type_identity_t<T>& value) {
  require(result != nullptr, "the pointer for its result is null.");
  *result = value;
}

// After a kernel has faulted, every call fails with this code, as on a card.
void set_sticky_error(cudaError_t code);
bool has_failed();

// The objects of one kind that a program has made. None is reused, so that one that has been
// destroyed stays recognisable.
template <class Object>
class Handles {
 public:
  static Handles& all() {
    static auto& instance = *new Handles;  // outlives static destructors
    return instance;
  }

  template <class Handle>
  Object& create(Handle* result, Object object) {
    const std::uintptr_t number = kFirstHandle + 16 * ++made_;
    give(result, std::bit_cast<Handle>(number));
    return live_.emplace(number, std::move(object)).first->second;
  }

  Object& operator[](const void* handle) {
    const auto found = live_.find(std::bit_cast<std::uintptr_t>(handle));
    require(found != live_.end(),
            std::string("its ") + Object::kName + " was never created, or has been destroyed.",
            Object::kError);
    return found->second;
  }

  void destroy(const void* handle) {
    (*this)[handle];
    live_.erase(std::bit_cast<std::uintptr_t>(handle));
  }

  void clear() { live_.clear(); }
  auto begin() { return live_.begin(); }
  auto end() { return live_.end(); }

 private:
  static constexpr std::uintptr_t kFirstHandle = 0x7e00'0000'0000;

  std::map<std::uintptr_t, Object> live_;
  std::uintptr_t made_ = 0;
};

}  // namespace warplab::sim
