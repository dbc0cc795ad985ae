// Modelled times, for when there is no card, and the counters that explain any time.
#pragma once

#include <filesystem>

#include "harness/judge/worker.hpp"

namespace warplab {

// The same code gets the same profile on every run, so profiles are kept beside their library.
sim::Profile profile_of(const std::filesystem::path& library, const JobRecipe& recipe,
                        const Size& size, const Sandbox& sandbox = {});

}  // namespace warplab
