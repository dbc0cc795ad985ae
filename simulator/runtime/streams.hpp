// Streams, through which all work reaches the queues or, during a capture, a graph.
#pragma once

#include "simulator/runtime/api.hpp"
#include "simulator/runtime/graph.hpp"

namespace warplab::sim {

// These throw ApiError, as for a stream that has been destroyed.
void submit(cudaStream_t stream, Command command, cudaGraphNodeType type = cudaGraphNodeTypeEmpty);

// A graph's launch also comes after its last one. Returns its nodes, and all that they come after.
Progress submit(cudaStream_t stream, const Graph& graph, const Progress& last_launch);

Progress work_to_wait_for(cudaStream_t handle);
void wait_for(const Progress& work);
void wait_for(cudaStream_t stream);
void wait_for_device();
bool is_capturing(cudaStream_t stream);

// Does the stream's work so far, though the host cannot count on that. Returns when it ends.
double hurry(cudaStream_t stream);

// For a call that would wait for the device, which a graph cannot hold.
void forbid_during_capture();

// And all events.
void destroy_streams();

Command host_function_command(std::string name, std::function<void()> function);

// With the name and the place of the call that is being served.
Command command_for(std::string name, std::function<void(Footprint*)> run);

}  // namespace warplab::sim
