// What streams.cpp, events.cpp and capture.cpp share.
#pragma once

#include <thread>

#include "simulator/runtime/streams.hpp"

namespace warplab::sim {

struct Capture {
  Graph graph{};
  cudaStream_t origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  bool is_spoilt = false;
  bool has_ended = false;

  // Whether the calling thread may not wait for the device, or allocate, meanwhile.
  bool forbids_waits_here() const {
    return mode == cudaStreamCaptureModeGlobal ||
           (mode == cudaStreamCaptureModeThreadLocal && thread == std::this_thread::get_id());
  }
};

// What the next piece of work comes after: commands or, during a capture, nodes.
struct Frontier {
  Progress progress{};
  std::shared_ptr<Capture> capture{};
  std::set<std::size_t> nodes{};

  bool is_captured() const { return capture && !capture->has_ended; }
};

struct Stream {
  static constexpr const char* kName = "stream";
  static constexpr cudaError_t kError = cudaErrorInvalidResourceHandle;

  unsigned flags = cudaStreamDefault;
  int priority = 0;
  std::uint64_t chain = runtime().queues.new_chain();
  Frontier frontier{};
  bool was_asked = false;
};

Stream& stream_of(cudaStream_t handle);
void destroy_events();

// Ends the capture in failure, and throws.
[[noreturn]] void spoil(Capture& capture, cudaError_t code, const std::string& reason);

// Whether the work is done. The first time that it is asked about, it is not.
cudaError_t query(const char* call, const std::function<std::pair<Progress, bool*>()>& find);

}  // namespace warplab::sim
