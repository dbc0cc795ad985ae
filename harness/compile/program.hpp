// Builds a whole CUDA program against the simulator, from its sources.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/compile/source_code.hpp"
#include "harness/finding/finding.hpp"
#include "simulator/card/card.hpp"

namespace warplab {

struct ProgramSources {
  std::vector<std::filesystem::path> files{};  // .cu, .cpp and .c files, objects and libraries
  std::vector<std::string> definitions{};
  std::vector<std::filesystem::path> include_folders{};
  std::vector<std::string> flags{};  // any others of nvcc's
  std::vector<Setting> settings{};   // unlike definitions, these replace the files' own
};

struct BuiltProgram {
  std::filesystem::path path{};
  std::optional<Finding> failure{};    // a compile-error
  std::vector<std::string> remarks{};  // lines for the user
};

// It is kept in the kernel cache, and only the files that have changed are compiled again.
BuiltProgram build_program(const ProgramSources& sources, const sim::Card& card);

// The headers that the sources include from their own folders and from -I, by the name in the
// #include.
std::map<std::string, std::filesystem::path> own_headers_of(const ProgramSources& sources);

bool is_program_source(const std::filesystem::path& file);

}  // namespace warplab
