// Remembers each file's latest profile, so that the next one can say what has changed.
#pragma once

#include <filesystem>

#include "grader/report/profile_view.hpp"

namespace warplab {

// Returns a sentence on the change, which is empty the first time. Two profiles are compared only
// if they are of the same file, size and card. `arguments` are those of a whole program.
std::string compare_with_last_profile(const ProfileView& view, const std::filesystem::path& file,
                                      const std::vector<std::string>& arguments);

}  // namespace warplab
