// Builds a whole CUDA program against the simulator.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/compile/source_code.hpp"
#include "harness/finding/finding.hpp"

namespace warplab {

struct ProgramSources {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> definitions;
  std::vector<std::filesystem::path> include_folders;
  int architecture = 0;             // must be set; see architecture_for()
  std::vector<Setting> settings{};  // unlike definitions, these replace the files' own
};

struct BuiltProgram {
  std::filesystem::path path{};
  std::optional<Finding> failure{};  // a compile-error, or a runtime call that is unsupported
};

// Writes only into `folder`.
BuiltProgram build_program(const ProgramSources& sources, const std::filesystem::path& folder);

}  // namespace warplab
