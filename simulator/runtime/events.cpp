#include "simulator/runtime/stream_state.hpp"

namespace warplab::sim {
namespace {

struct Event {
  static constexpr const char* kName = "event";
  static constexpr cudaError_t kError = cudaErrorInvalidResourceHandle;

  bool is_timed = true;
  Frontier frontier{};
  std::shared_ptr<double> moment{};  // null until it is recorded, and set once that has run
  bool was_asked = false;
};

Handles<Event>& events() { return Handles<Event>::all(); }

const Progress& work_of(cudaEvent_t handle) {
  const Frontier& frontier = events()[handle].frontier;
  if (frontier.is_captured())
    spoil(*frontier.capture, cudaErrorCapturedEvent,
          "its event was recorded during a capture, so it marks no work.");
  return frontier.progress;
}

cudaError_t create_event(const char* call, cudaEvent_t* event, unsigned flags) {
  return api_call(call, [&] {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
    events().create(event, {(flags & cudaEventDisableTiming) == 0});
  });
}

}  // namespace

void destroy_events() { events().clear(); }

}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(__func__, event, 0); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(__func__, [&] { events().destroy(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call(__func__, [&] {
    Event& own = events()[event];
    if (!is_capturing(stream)) {
      own.moment = std::make_shared<double>();
      if (own.is_timed) host_clock::note_reading();
      // Two events around a launch show this much more than the launch takes among others.
      const double stamping =
          own.is_timed ? runtime().card().first_launch_ns - runtime().card().further_launch_ns : 0;
      submit(stream, {.run = [](Footprint*) {},
                      .cost = {.nanoseconds = std::max(stamping, 0.0)},
                      .moment = own.moment});
    }
    own.frontier = stream_of(stream).frontier;
    own.was_asked = false;
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
  return api_call(__func__, [&] {
    require_flags(flags, cudaEventRecordExternal);
    throw Unsupported("a graph's record of an event outside it");
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api_call(__func__, [&] {
    require_flags(flags, cudaEventWaitExternal);
    if (flags != 0) throw Unsupported("a graph's wait for an event outside it");
    Frontier& own = stream_of(stream).frontier;
    const Frontier& awaited = events()[event].frontier;
    if (!awaited.is_captured()) {
      own.progress.include(awaited.progress);
      // As work of the stream, the wait also holds up the default stream.
      if (!own.is_captured()) submit(stream, {.run = [](Footprint*) {}});
      return;
    }
    if (!own.is_captured()) own = {own.progress, awaited.capture};
    if (own.capture != awaited.capture)
      spoil(*own.capture, cudaErrorStreamCaptureMerge,
            "its stream and its event belong to different captures.");
    own.nodes.insert(awaited.nodes.begin(), awaited.nodes.end());
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&] { wait_for(work_of(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return query(__func__, [&] { return std::pair(work_of(event), &events()[event].was_asked); });
}

// The first time that it is asked about work which the host has not waited for, the work is not
// done.
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  const ApiLock lock;
  forgive_retry();
  bool is_early = false;
  const cudaError_t error = api_call("cudaEventElapsedTime", [&] {
    const Event& from = events()[start];
    Event& to = events()[end];
    require(from.moment && to.moment && from.is_timed && to.is_timed,
            "both events must have been recorded, and made with timing on.",
            cudaErrorInvalidResourceHandle);
    is_early = !runtime().queues.has_waited_for(work_of(end)) && !std::exchange(to.was_asked, true);
    if (is_early) return;
    wait_for(work_of(end));
    runtime().queues.run(work_of(start));
    give(ms, static_cast<float>((*to.moment - *from.moment) / 1e6));
  });
  if (!is_early) return error;
  return fail_unless_retried("cudaEventElapsedTime",
                             {cudaErrorNotReady,
                              "the GPU may not have come to the second event yet. Call "
                              "cudaEventSynchronize on it first."});
}
