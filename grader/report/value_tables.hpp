// The values of one call's buffers, and the steps of its threads, for a terminal.
#pragma once

#include "harness/judge/inspection.hpp"

namespace warplab {

// An element of an output.
struct OutputCell {
  std::string buffer;
  std::size_t index = 0;
};

// Each output with the inputs of its length, and expected beside actual. A long one is shown at its
// ends and around `focus`.
std::string render_values(const Job& job, Inspection& call, const std::optional<OutputCell>& focus);

// The followed thread's way through the source.
std::string render_followed_thread(
    const Job& job, const TraceRequest& followed, const Trace& trace,
    const std::function<std::string(const std::string& file)>& source_of);

// Who wrote the cell, and at which line.
std::string render_writers(const Job& job, const Trace& trace, const OutputCell& cell,
                           const std::string& source);

}  // namespace warplab
