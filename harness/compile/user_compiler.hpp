// Runs a compiler on a user's own files, with no sandbox.
#pragma once

#include "harness/compile/nvcc_flags.hpp"
#include "harness/support/process.hpp"

namespace warplab {

// If a link lacks only functions of NVIDIA's libraries, it is tried again with a stand-in for each,
// which refuses the call when the program reaches it.
Completed run_compiler(const std::filesystem::path& compiler, const CompilerCall& call,
                       const std::string& name = "");

}  // namespace warplab
