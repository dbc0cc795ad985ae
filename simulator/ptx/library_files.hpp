#pragma once

#include <filesystem>
#include <string>

namespace warplab::sim {

// Whether the file is under the folder that has the toolkit's headers, by whatever path that is
// named.
inline bool is_among_toolkit_headers(const std::string& path) {
  const std::size_t folder = path.rfind("/include/");
  std::error_code unreadable;
  return folder != std::string::npos &&
         std::filesystem::exists(path.substr(0, folder) + "/include/crt/host_config.h", unreadable);
}

// Whether a source file is the toolkit's or the system's, or has `library_path` in its name.
inline bool is_library(const std::string& path, const std::string& library_path = "") {
  const auto has = [&](std::string_view part) { return path.find(part) != std::string::npos; };
  return path.starts_with("/usr/include/") || has("/bin/../") || has("/include/c++/") ||
         has("/include/cccl/") || has("/lib/simulator/include/") || has("/include/cub/") ||
         has("/include/thrust/") || (has("/targets/") && has("/include/")) ||
         (!library_path.empty() && has(library_path)) || is_among_toolkit_headers(path);
}

}  // namespace warplab::sim
