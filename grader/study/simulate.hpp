// grader sim: any CUDA program on the simulator.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/compile/program.hpp"

namespace warplab {

struct SimulateOptions {
  ProgramSources sources;
  std::vector<std::string> arguments;  // of the program
  std::filesystem::path json;
  bool quiet = false;
  std::string checks;  // one of sim::kCheckNames; empty: all, but for repeated launches

  unsigned million_instructions = 0;  // before a launch counts as hung; 0: the default
};

// Returns the program's exit status, or ours if there are findings.
int simulate(const SimulateOptions& options, const std::string& card_name);

}  // namespace warplab
