// Turns the text of an exercise file into a shared library that a worker can load.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/course/manifest.hpp"
#include "harness/finding.hpp"

namespace warplab {

// The course's own files must be free of warnings; students' files need not be.
enum class Warnings { allowed, are_errors };

struct BuiltLibrary {
  std::filesystem::path path{};
  std::optional<Finding> failure{};
};

// Libraries are cached by content, so neither a file's name nor its date matters.
BuiltLibrary build_library(const Exercise& exercise, const std::string& source, int architecture,
                           Warnings warnings);

// Makes library.so from object.o.
std::vector<std::string> link_command(const Exercise& exercise);

// Changes with the source, and with all else that goes into a library.
std::filesystem::path cache_path(const Exercise& exercise, const std::string& source,
                                 int architecture);

}  // namespace warplab
