// `grader gradescope FILE.zip`: the autograder that an instructor uploads.
#pragma once

#include <filesystem>

#include "grader/grading/selection.hpp"

namespace warplab {

struct GradescopeOptions {
  std::filesystem::path zip;
  bool no_sandbox = false;
};

// Returns the exit status.
int write_gradescope_zip(const GradescopeOptions& options, const Selection& selection);

}  // namespace warplab
