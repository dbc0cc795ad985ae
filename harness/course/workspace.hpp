// Where the student's own files are: in a checkout's labs/, or in a folder from `grader init`.
#pragma once

#include <optional>

#include "harness/course/manifest.hpp"

namespace warplab {

// Relative to a workspace. The folder also holds hints' progress and backups, in a checkout too.
inline constexpr const char* kStateFolder = ".warplab";
inline constexpr const char* kWorkspaceMark = ".warplab/workspace";

// In a workspace for another course than warplab's: the path of that course, from the workspace.
inline constexpr const char* kCourseMark = ".warplab/course";
std::optional<std::filesystem::path> course_of_workspace();

// The workspace that WARPLAB_WORKSPACE names or that holds the current folder, or else the
// course's own folder. The course inside an installation has none.
const std::optional<std::filesystem::path>& find_work_root();

// Throws UsageError if there is none.
const std::filesystem::path& work_root();

// "labs/03_reduction/sum.cu"
std::filesystem::path relative_working_file(const Exercise& exercise);

std::filesystem::path working_file(const Exercise& exercise);

// Where the tests of one ctest run leave their judgements.
std::filesystem::path ctest_results_folder();

}  // namespace warplab
