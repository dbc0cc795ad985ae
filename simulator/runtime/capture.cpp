// Streams that build a graph instead of doing their work.
#include "simulator/runtime/stream_state.hpp"

namespace warplab::sim {

void spoil(Capture& capture, cudaError_t code, const std::string& reason) {
  capture.is_spoilt = true;
  throw ApiError{code, reason};
}

namespace {

bool leads_to(const Graph& graph, std::set<std::size_t> reached) {
  for (std::size_t node = graph.nodes.size(); node-- > 0;) {
    if (!reached.contains(node)) return false;
    reached.insert(graph.nodes[node].follows.begin(), graph.nodes[node].follows.end());
  }
  return true;
}

}  // namespace
}  // namespace warplab::sim

using namespace warplab::sim;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api_call(__func__, [&] {
    require((stream != nullptr || has_own_default_stream) && stream != cudaStreamLegacy,
            "the default stream cannot be captured. Create a stream for it.",
            cudaErrorStreamCaptureUnsupported);
    Frontier& frontier = stream_of(stream).frontier;
    require(!frontier.is_captured(), "the stream is being captured already.",
            cudaErrorIllegalState);
    frontier = {frontier.progress, std::make_shared<Capture>(Capture{{}, stream, mode})};
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
  return api_call(__func__, [&] {
    const Frontier& frontier = stream_of(stream).frontier;
    require(frontier.is_captured(), "the stream is not being captured.", cudaErrorIllegalState);
    Capture& capture = *frontier.capture;
    if (capture.origin != stream)
      spoil(capture, cudaErrorStreamCaptureUnmatched, "the capture began in another stream.");
    capture.has_ended = true;
    give(pGraph, nullptr);
    require(!capture.is_spoilt, "an earlier call has spoilt the capture.",
            cudaErrorStreamCaptureInvalidated);
    require(leads_to(capture.graph, frontier.nodes),
            "another stream has joined the capture, and this one has not waited for its last work. "
            "Record an event there, and wait for it here.",
            cudaErrorStreamCaptureUnjoined);
    Handles<Graph>::all().create(pGraph, std::move(capture.graph));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
  return api_call(__func__, [&] {
    const Frontier& frontier = stream_of(stream).frontier;
    give(pCaptureStatus, !frontier.is_captured()       ? cudaStreamCaptureStatusNone
                         : frontier.capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                                       : cudaStreamCaptureStatusActive);
  });
}
