#include "harness/support/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "harness/support/errors.hpp"

namespace warplab {

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw MachineFault(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void write_file(const fs::path& path, std::string_view contents) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  // Renaming over /dev/stdout, a pipe or a link would replace it instead of writing to it.
  const fs::file_status status = fs::symlink_status(path, error);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft =
      in_place ? path : fs::path(fmt::format("{}.{}.part", path.string(), gettid()));

  std::ofstream file(draft, std::ios::binary);
  file.write(contents.data(), static_cast<std::streamsize>(contents.size()));
  file.close();
  if (file && (in_place || std::rename(draft.c_str(), path.c_str()) == 0)) return;

  const std::string reason = std::strerror(errno);
  if (!in_place) fs::remove(draft, error);
  throw MachineFault(fmt::format("cannot write {}: {}", path.string(), reason));
}

void remove_drafts(const fs::path& folder) {
  for (const fs::path& entry : sorted_entries(folder)) {
    const std::string thread = entry.stem().extension();
    if (entry.extension() == ".part" && thread.size() > 1 &&
        thread.find_first_not_of("0123456789", 1) == std::string::npos)
      fs::remove(entry);
  }
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) entries.push_back(entry.path());
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative =
      fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder));
  return !relative.empty() && *relative.begin() != "..";
}

TemporaryFolder::TemporaryFolder() {
  std::string name = (fs::temp_directory_path() / "warplab-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw MachineFault(fmt::format("cannot create {}: {}. Set TMPDIR to a folder with free space.",
                                   name, std::strerror(errno)));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace warplab
