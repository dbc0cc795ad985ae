// `grader new`: drafts a lab from an instructor's own solution.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warplab {

struct NewLabOptions {
  std::filesystem::path reference{};
  std::filesystem::path course{};
  std::string name{};
  std::filesystem::path slow{};
  std::filesystem::path skeleton{};

  // For a function.
  std::string function{};
  std::filesystem::path inputs{};
  std::filesystem::path oracle{};

  // For a whole program.
  std::filesystem::path project{};
  std::filesystem::path file{};
  std::string build = "make";
  std::vector<std::string> runs{};
  std::string timed{};
  std::string prints{};
};

// It writes nothing unless the reference passes the drafted lab. Returns the exit status.
int make_new_lab(const NewLabOptions& options);

}  // namespace warplab
