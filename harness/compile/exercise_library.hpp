// Turns the text of an exercise file into a shared library that a worker can load.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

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

// For a reference or a rung. Throws MachineFault if it does not build.
std::filesystem::path build_course_library(const Exercise& exercise,
                                           const std::filesystem::path& file, int architecture);

}  // namespace warplab
