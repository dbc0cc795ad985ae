// Turns the text of an exercise file into a shared library that a worker can load.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/course/manifest.hpp"
#include "harness/finding/finding.hpp"
#include "harness/sandbox/sandbox.hpp"

namespace warplab {

// The course's own files must be free of warnings; students' files need not be.
enum class Warnings { allowed, are_errors };

struct BuiltLibrary {
  std::filesystem::path path{};
  std::optional<Finding> failure{};
};

struct BuildOptions {
  int architecture = 0;
  Warnings warnings = Warnings::allowed;
  Sandbox sandbox{};
  std::filesystem::path library_folder{};  // empty: the kernel cache
  bool checks_rules = true;
  std::vector<std::string> libraries{};          // of the toolkit, for a peer
  std::vector<std::filesystem::path> headers{};  // to lie beside the source
};

inline constexpr int kHopper = 90;

// Libraries are cached by content, so neither a file's name nor its date matters.
BuiltLibrary build_library(const Exercise& exercise, const std::string& source,
                           const BuildOptions& options);

// Puts the lab's entry into the folder, and returns the command that makes library.so from object.o
// there.
std::vector<std::string> prepare_link(const Exercise& exercise,
                                      const std::filesystem::path& folder);

// Stores the library.so of that folder with its machine code, unless `cached` is there already.
void keep_library(const std::filesystem::path& folder, const std::filesystem::path& cached);

// Changes with the source, and with all else that goes into a library.
std::string cache_name(const Exercise& exercise, const std::string& source, int architecture);

}  // namespace warplab
