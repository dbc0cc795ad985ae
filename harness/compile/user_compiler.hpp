// Runs a compiler on a user's own files, with no sandbox.
#pragma once

#include "harness/compile/nvcc_flags.hpp"
#include "harness/support/process.hpp"

namespace warplab {

// If a link lacks only functions of NVIDIA's libraries, it is tried again with a stand-in for each,
// which refuses the call when the program reaches it.
Completed run_compiler(const std::filesystem::path& compiler, const CompilerCall& call,
                       const std::string& name = "");

// The variables under which every compiler of a build makes code for the simulator.
std::map<std::string, std::string> environment_for_own_build(const sim::Card& card);

// Whether these are the bytes of a program that such a build has linked.
bool is_for_the_simulator(std::string_view program);

}  // namespace warplab
