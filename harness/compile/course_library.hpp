// The course's own solutions as libraries: from their source or, in a handout, from compiled/.
#pragma once

#include <filesystem>
#include <vector>

#include "harness/course/manifest.hpp"

namespace warplab {

// The solutions that grading compares a student's with. A handout carries these and no others.
std::vector<std::filesystem::path> compared_solutions(const Exercise& exercise);

// Whether the exercise has its solutions in compiled form only.
bool is_handed_out(const Exercise& exercise);

// For commands that need the solutions' sources. Throws UsageError in a handout.
void require_solutions(const Exercise& exercise, const std::string& command);

// For a reference or a rung. Throws MachineFault if it does not build.
std::filesystem::path build_course_library(const Exercise& exercise,
                                           const std::filesystem::path& file, int architecture);

}  // namespace warplab
