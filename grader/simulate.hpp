// grader sim: any small CUDA program on the simulator.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warplab {

struct SimulateOptions {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> definitions;
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> arguments;  // of the program
  std::filesystem::path json;
  bool quiet = false;
  int architecture = 0;        // 0: the default
  unsigned million_steps = 0;  // before a launch counts as hung; 0: the default
};

// Returns the program's exit status, or ours if there are findings.
int simulate(const SimulateOptions& options);

}  // namespace warplab
