#pragma once

#include <string>

namespace warplab::sim {

// Whether a source file is the toolkit's or the system's, or has `library_path` in its name.
inline bool is_library(const std::string& path, const std::string& library_path = "") {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string::npos; };
  return path.starts_with("/usr/include/") || has("/bin/../") || has("/include/c++/") ||
         has("/include/cccl/") || has("/lib/simulator/include/") || has("/include/cub/") ||
         has("/include/thrust/") || (has("/targets/") && has("/include/")) ||
         (!library_path.empty() && has(library_path));
}

}  // namespace warplab::sim
