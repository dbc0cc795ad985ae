#pragma once

#include <filesystem>
#include <optional>

#include "harness/course/manifest.hpp"

namespace warplab {

// The student's file for the exercise: labs/03_reduction/sum.cu, 03_reduction/sum.cu or sum.cu
// under the folder. Throws UsageError if several are there and they differ.
std::optional<std::filesystem::path> find_in_submission(const std::filesystem::path& folder,
                                                        const Exercise& exercise);

}  // namespace warplab
