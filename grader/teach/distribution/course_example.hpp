// `grader course FILE`: a commented course file to start from.
#pragma once

#include <filesystem>

namespace warplab {

// Returns the exit status.
int write_course_example(const std::filesystem::path& file);

}  // namespace warplab
