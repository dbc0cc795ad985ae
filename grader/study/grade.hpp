// The grader's main command: one student's score sheet.
#pragma once

#include <filesystem>
#include <optional>

#include "grader/grading/selection.hpp"

namespace warplab {

struct GradeOptions {
  std::filesystem::path submission;
  bool solutions = false;
  bool runs_every_size = false;
  bool is_full = false;
  bool lists_problems = false;
  std::filesystem::path json;
  std::filesystem::path html;
  std::optional<double> fail_under;
};

// These return the exit status.
int grade(const Selection& selection, const GradeOptions& options);
int print_ctest_sheet();

}  // namespace warplab
