#pragma once

#include <filesystem>

#include "harness/finding/finding.hpp"
#include "harness/sandbox/sandbox.hpp"

namespace warplab {

// Gives a finding on the host the innermost of the user's own lines that leads to it. It stays
// without a line if the binary does not say.
void find_host_lines(Finding& finding, const std::filesystem::path& binary,
                     const Sandbox& sandbox = {});

}  // namespace warplab
