// The grader's main command: one student's score sheet.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/course/manifest.hpp"

namespace warplab {

// What to run, and on what. `grader verify` shares these.
struct Selection {
  std::optional<int> lab;
  std::string exercise;  // empty: all
  std::string backend = "auto";
  std::optional<std::uint64_t> seed;
};

struct GradeOptions {
  std::filesystem::path submission;
  bool solutions = false;
  std::filesystem::path json;
  std::filesystem::path html;
  std::optional<double> fail_under;
};

// Throws UsageError, naming what there is, if nothing matches.
std::vector<Exercise> select_exercises(const std::vector<Lab>& labs, const Selection& selection);

// These return the exit status.
int grade(const Selection& selection, const GradeOptions& options);
int print_ctest_sheet();

}  // namespace warplab
