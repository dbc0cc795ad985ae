// A student's own folder, for use with an installed grader.
#pragma once

#include "grader/teach/distribution/file_set.hpp"

namespace warplab {

// What makes ./grade and ctest work in a folder. `course` is empty for warplab's own.
FileSet workspace_tools(const std::filesystem::path& course);

// These return the exit status.
int write_workspace(const std::filesystem::path& folder);

// Prints a line for each exercise, for cmake/LabTests.cmake.
int list_exercises_for_ctest();

}  // namespace warplab
