// `grader handout DIR`: the students' copy of the course.
#pragma once

#include <filesystem>
#include <vector>

#include "grader/grading/selection.hpp"
#include "grader/teach/distribution/file_set.hpp"
#include "harness/course/manifest.hpp"

namespace warplab {

// The labs that are selected. Throws UsageError if there is no such lab, or if the course
// is itself a handout, with which `command` cannot work.
std::vector<Lab> labs_to_distribute(const Selection& selection, const std::string& command);

// What students may see of the course file, if there is one.
FileSet term_files(const Selection& selection, const std::vector<Lab>& labs);

// All of a handout but the compiled solutions, which alone take time to make.
FileSet handout_sources(const std::filesystem::path& course, const std::vector<Lab>& labs);

struct HandoutOptions {
  std::filesystem::path folder{};
  bool is_prebuilt = false;  // it carries this grader's own programs
};

// Returns the exit status.
int write_handout(const HandoutOptions& options, const Selection& selection);

}  // namespace warplab
