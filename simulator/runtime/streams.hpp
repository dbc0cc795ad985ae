// Streams, through which all work reaches the queues or, during a capture, a graph.
#pragma once

#include "simulator/runtime/api.hpp"
#include "simulator/runtime/graph.hpp"

namespace warplab::sim {

// These throw ApiError, as for a stream that has been destroyed.
void submit(cudaStream_t stream, Command command, cudaGraphNodeType type = cudaGraphNodeTypeEmpty);
void submit(cudaStream_t stream, const Graph& graph);
void wait_for(cudaStream_t stream);
void wait_for_device();
bool is_capturing(cudaStream_t stream);

// Does the stream's work so far, though the host cannot count on that.
void hurry(cudaStream_t stream);

// For a call that would wait for the device, which a graph cannot hold.
void forbid_during_capture();

void destroy_streams();

// With the name and the place of the call that is being served.
Command command_for(std::string name, std::function<void(Footprint*)> run);

}  // namespace warplab::sim
