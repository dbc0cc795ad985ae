// The part of the file system that a sandbox shows.
#pragma once

#include <filesystem>
#include <vector>

namespace warplab {

struct View {
  std::vector<std::filesystem::path> places;  // files and whole folders, with no link in the path
  std::vector<std::filesystem::path> links;   // names that lead to them
};

// All of `shown` that exists, but nothing of `hidden`. Landlock can only allow, so a folder that
// holds something hidden is replaced by its other entries. A command's `own` files are shown
// wherever they lie.
View make_view(const std::vector<std::filesystem::path>& shown,
               const std::vector<std::filesystem::path>& hidden,
               const std::vector<std::filesystem::path>& own = {});

// The system's programs and libraries, the toolkit, and the libraries that our own programs load.
std::vector<std::filesystem::path> system_and_toolkit();

std::vector<std::filesystem::path> gpu_devices();

}  // namespace warplab
