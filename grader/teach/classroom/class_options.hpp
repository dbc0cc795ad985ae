#pragma once

#include <filesystem>

#include "grader/teach/gradebook/gradebook.hpp"

namespace warplab {

struct Shard {
  std::size_t number = 1;  // from 1 to count
  std::size_t count = 1;
};

struct ClassOptions {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path out;
  std::string sandbox = "auto";
  gradebook::Options gradebook;
  std::filesystem::path overrides;
  std::string student;  // the only one to take from the inputs, and to grade again
  bool regrades = false;
  std::optional<int> restores;  // a folder of history/
  bool changes_assignment = false;
  bool is_dry_run = false;
  std::filesystem::path code_export;  // a new folder, for a plagiarism detector
  Shard shard;
  bool only_merges = false;
};

}  // namespace warplab
