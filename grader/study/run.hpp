// grader run: one size of one exercise, close up.
#pragma once

#include "grader/study/own_files.hpp"

namespace warplab {

struct RunCommandOptions {
  Subject subject;
  std::vector<std::uint32_t> thread;  // see TraceRequest
  std::vector<std::uint32_t> block;
  std::optional<std::size_t> cell;  // of the longest output
};

// Returns the exit status.
int run_one_size(const Selection& selection, const RunCommandOptions& options);

}  // namespace warplab
