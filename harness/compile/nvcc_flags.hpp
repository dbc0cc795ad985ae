// From the flags that a user gives nvcc, or the host's compiler, to those that build for the
// simulator.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simulator/card/card.hpp"

namespace warplab {

// Whether the next word is this flag's value, as in `-arch sm_80`.
bool nvcc_flag_takes_value(std::string_view flag);

enum class Compiler : bool { nvcc, host };

// The arguments with which that compiler passes these words to the linker as they are.
std::vector<std::string> for_linker(Compiler compiler, const std::vector<std::string>& words);

struct CompilerCall {
  Compiler compiler = Compiler::nvcc;
  std::vector<std::string> arguments{};  // without the compiler itself
  std::vector<std::string> notes{};      // on what was changed
  bool links = false;                    // against the simulator
};

// Throws UsageError for a flag that we cannot honour.
CompilerCall nvcc_call(const std::vector<std::string>& given, const sim::Card& card);

// Only a link that names one of NVIDIA's libraries is changed.
CompilerCall host_compiler_call(const std::vector<std::string>& given);

}  // namespace warplab
