// A student's own folder, for use with an installed grader.
#pragma once

#include <filesystem>

namespace warplab {

// Adds what makes ./grade and ctest work in a course's own folder, and replaces no file.
void add_workspace_tools(const std::filesystem::path& course);

// These return the exit status.
int write_workspace(const std::filesystem::path& folder);

// Prints a line for each exercise, for cmake/LabTests.cmake.
int list_exercises_for_ctest();

// Puts the tests of all labs into the kernel cache, for scripts/archive. Returns the exit status.
int compile_all_lab_code();

}  // namespace warplab
