#include <algorithm>

#include "simulator/runtime/host_functions.hpp"
#include "simulator/runtime/stream_state.hpp"

namespace warplab::sim {
namespace {

constexpr int kGreatestPriority = -5;

Handles<Stream>& streams() { return Handles<Stream>::all(); }

// The default stream waits for all ordinary streams, and they wait for it.
struct DefaultStream : Stream {
  Progress of_others;
};

DefaultStream& default_stream() {
  static auto& stream = *new DefaultStream;
  return stream;
}

bool is_default(const Stream& stream) { return &stream == &default_stream(); }
std::uint64_t number_of(const Stream& stream) { return is_default(stream) ? 0 : stream.chain; }
bool is_ordinary(const Stream& stream) { return stream.flags == cudaStreamDefault; }

Progress work_before(const Stream& stream) {
  require(!runtime().queues.is_working(), "a stream's callback may not call CUDA.",
          cudaErrorNotPermitted);
  Progress earlier = stream.frontier.progress;
  if (!is_default(stream)) {
    if (is_ordinary(stream)) earlier.include(default_stream().frontier.progress);
    return earlier;
  }
  for (auto& [handle, other] : streams()) {
    if (is_ordinary(other) && other.frontier.is_captured())
      spoil(
          *other.frontier.capture, cudaErrorStreamCaptureImplicit,
          "it uses the default stream while another is being captured. Name the captured stream.");
  }
  earlier.include(default_stream().of_others);
  return earlier;
}

void advance(Stream& stream, Progress progress) {
  if (is_default(stream)) {
    default_stream().of_others.clear();
  } else if (is_ordinary(stream)) {
    default_stream().of_others.include(progress);
  }
  stream.frontier.progress = std::move(progress);
}

Progress enqueue(Command command, std::uint64_t chain, Progress earlier,
                 const Progress& asked_for) {
  if (!runtime().queues.finds_races) command.host_spans.clear();
  const std::vector<HostSpan> spans = command.host_spans;
  Progress progress =
      runtime().queues.submit(std::move(command), chain, std::move(earlier), asked_for);
  runtime().guard.close(spans);
  return progress;
}

// Returns the graph's nodes, and all that they come after.
Progress enqueue(const Graph& graph, std::uint64_t stream, const Progress& start) {
  Progress end = start;
  std::vector<Progress> after(graph.nodes.size());
  // A node carries on the chain of one that it follows, unless another has.
  std::vector<std::uint64_t> open_chain(graph.nodes.size());
  for (const std::size_t index : graph.in_order()) {
    Progress earlier = start;
    std::uint64_t& chain = open_chain[index];
    for (const std::size_t before : graph.nodes[index].follows) {
      earlier.include(after[before]);
      if (chain == 0) std::swap(chain, open_chain[before]);
    }
    if (const std::shared_ptr<const Graph>& child = graph.nodes[index].child)
      earlier = enqueue(*child, stream, earlier);
    if (chain == 0) chain = runtime().queues.new_chain();
    Command command = graph.nodes[index].command;
    command.stream = stream;
    command.is_in_graph = true;
    after[index] = enqueue(std::move(command), chain, earlier, earlier);
    end.include(after[index]);
  }
  return end;
}

cudaError_t create(const char* call, cudaStream_t* result, unsigned flags, int priority) {
  return api_call(call, [&] {
    require_flags(flags, cudaStreamNonBlocking);
    host_clock::advance(runtime().card().stream_call_ns);
    streams().create(result, {flags, std::clamp(priority, kGreatestPriority, 0)});
  });
}

void call_on_host(const char* call, cudaStream_t stream, std::function<void()> function) {
  if (is_capturing(stream))
    return submit(stream, host_function_command(call, function), cudaGraphNodeTypeHost);
  const auto once =
      std::make_shared<HostFunction>(std::move(function), work_before(stream_of(stream)));
  submit(stream, host_function_command(call, [once] { once->call(); }));
  call_unless_waited_for(once);
}

}  // namespace

Stream& stream_of(cudaStream_t handle) {
  if (handle == nullptr) handle = has_own_default_stream ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return default_stream();
  if (handle != cudaStreamPerThread) return streams()[handle];
  thread_local cudaStream_t own = nullptr;
  if (std::ranges::none_of(streams(), [](const auto& made) {
        return std::bit_cast<cudaStream_t>(made.first) == own;
      }))
    streams().create(&own, {});
  return streams()[own];
}

Command command_for(std::string name, std::function<void(Footprint*)> run) {
  return {std::move(name), runtime().call_stack(), [run = std::move(run)](Footprint* footprint) {
            if (!has_failed()) run(footprint);
          }};
}

Command host_function_command(std::string name, std::function<void()> function) {
  Command command = command_for(
      std::move(name), [function = std::move(function)](Footprint* /*unseen*/) { function(); });
  command.is_host_function = true;
  return command;
}

void submit(cudaStream_t stream, Command command, cudaGraphNodeType type) {
  Stream& own = stream_of(stream);
  Frontier& frontier = own.frontier;
  if (!frontier.is_captured()) {
    const bool is_for_an_engine = command.is_launch || command.cost.engine != Engine::host;
    host_clock::advance(is_for_an_engine ? runtime().card().launch_call_ns
                                         : runtime().card().event_call_ns);
    command.stream = number_of(own);
    return advance(own,
                   enqueue(std::move(command), own.chain, work_before(own), frontier.progress));
  }
  require(!frontier.capture->is_spoilt, "an earlier call has spoilt this stream's capture.",
          cudaErrorStreamCaptureInvalidated);
  host_clock::advance(runtime().card().capture_call_ns);
  frontier.nodes = {frontier.capture->graph.add(type, std::move(command), frontier.nodes)};
}

Progress submit(cudaStream_t stream, const Graph& graph, const Progress& last_launch) {
  Stream& own = stream_of(stream);
  if (own.frontier.is_captured()) throw Unsupported("the capture of a graph's launch");
  host_clock::advance(runtime().card().graph_call_ns);
  Progress start = work_before(own);
  start.include(last_launch);
  const Progress end = enqueue(graph, number_of(own), start);
  advance(own, end);
  return end;
}

bool is_capturing(cudaStream_t stream) { return stream_of(stream).frontier.is_captured(); }

Progress work_to_wait_for(cudaStream_t handle) {
  const Stream& stream = stream_of(handle);
  if (stream.frontier.is_captured())
    spoil(*stream.frontier.capture, cudaErrorStreamCaptureUnsupported,
          "a stream that is being captured does no work, so nothing can wait for it.");
  const Progress all = work_before(stream);
  return is_default(stream) ? all : stream.frontier.progress;
}

void wait_for(const Progress& work) {
  if (runtime().queues.has_waited_for(work)) return;
  runtime().queues.wait(work);
  // The card's figure is from the end of one launch to the start of the next, whose call is part of
  // it.
  host_clock::advance(
      std::max(runtime().card().host_wait_ns - runtime().card().launch_call_ns, 0.0));
  runtime().obstacle = Obstacle::wait;
}

void wait_for(cudaStream_t stream) { wait_for(work_to_wait_for(stream)); }

double hurry(cudaStream_t stream) {
  const Progress work = work_to_wait_for(stream);
  runtime().queues.run(work);
  return runtime().queues.end_of(work);
}

void forbid_during_capture() {
  for (auto& [handle, stream] : streams()) {
    if (stream.frontier.is_captured() && stream.frontier.capture->forbids_waits_here())
      spoil(*stream.frontier.capture, cudaErrorStreamCaptureUnsupported,
            "a graph cannot hold this call. Make it before the capture begins, or after it ends.");
  }
}

void wait_for_device() {
  forbid_during_capture();
  require(!runtime().queues.is_working(), "a stream's callback may not call CUDA.",
          cudaErrorNotPermitted);
  wait_for(runtime().queues.everything());
}

void destroy_streams() {
  streams().clear();
  destroy_events();
}

cudaError_t query(const char* call, const std::function<std::pair<Progress, bool*>()>& find) {
  const ApiLock lock;
  forgive_retry();
  bool is_done = false;
  const cudaError_t error = api_call(call, [&] {
    const auto [work, was_asked] = find();
    is_done = *was_asked || runtime().queues.has_waited_for(work);
    *was_asked = !is_done;
    if (is_done) runtime().queues.wait(work);
  });
  return error == cudaSuccess && !is_done ? cudaErrorNotReady : error;
}

}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaStreamCreate(cudaStream_t* pStream) { return create(__func__, pStream, 0, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  return create(__func__, pStream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
  return create(__func__, pStream, flags, priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
  return api_call(__func__, [&] { give(flags, stream_of(hStream).flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
  return api_call(__func__, [&] { give(priority, stream_of(hStream).priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
  return api_call(__func__, [&] {
    if (leastPriority != nullptr) *leastPriority = 0;
    if (greatestPriority != nullptr) *greatestPriority = kGreatestPriority;
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaStreamAttrID /*only a hint*/,
                                   const cudaStreamAttrValue* /*value*/) {
  return api_call("cudaStreamSetAttribute", [&] { stream_of(hStream); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call(__func__, [&] {
    streams().destroy(stream);
    host_clock::advance(runtime().card().stream_call_ns);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call(__func__, [&] { wait_for(stream); });
}

cudaError_t cudaDeviceSynchronize() { return api_call(__func__, wait_for_device); }

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return query(__func__,
               [&] { return std::pair(work_to_wait_for(stream), &stream_of(stream).was_asked); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
  return api_call(__func__, [&] {
    require_flags(flags, 0);
    call_on_host("cudaStreamAddCallback", stream, [=] { callback(stream, cudaSuccess, userData); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
  return api_call(__func__,
                  [&] { call_on_host("cudaLaunchHostFunc", stream, [=] { fn(userData); }); });
}
