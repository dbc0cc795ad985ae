#include "harness/support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "harness/support/descriptor.hpp"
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

namespace {

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
  }
  return true;
}

// Some file systems have nothing to flush for a folder, and say so with EINVAL.
bool flush_folder(const fs::path& path) {
  const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return fsync(folder.number()) == 0 || errno == EINVAL;
}

}  // namespace

void write_file(const fs::path& path, std::string_view contents, Flush flush) {
  std::error_code error;
  const fs::path folder = fs::absolute(path).parent_path();
  fs::path existing = folder;
  while (!fs::exists(existing, error) && existing.has_relative_path())
    existing = existing.parent_path();
  if (existing != folder) fs::create_directories(folder, error);
  // Renaming over /dev/stdout, a pipe or a link would replace it instead of writing to it.
  const fs::file_status status = fs::symlink_status(path, error);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  // A process id would not do, since several machines may write in one folder.
  thread_local const std::uint32_t writer = std::random_device()();
  const fs::path draft =
      in_place ? path : fs::path(fmt::format("{}.{}.part", path.string(), writer));

  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  bool is_written =
      file >= 0 && write_all(file, contents) && (flush == Flush::later || fsync(file) == 0);
  // NFS reports a full disk only when the file is closed.
  is_written = file >= 0 && close(file) == 0 && is_written &&
               (in_place || std::rename(draft.c_str(), path.c_str()) == 0);
  for (fs::path changed = folder; is_written && flush == Flush::now;
       changed = changed.parent_path()) {
    is_written = flush_folder(changed);
    if (changed == existing) break;
  }
  if (is_written) return;

  const std::string reason = std::strerror(errno);
  if (!in_place) fs::remove(draft, error);
  throw MachineFault(fmt::format("cannot write {}: {}", path.string(), reason));
}

void remove_drafts(const fs::path& folder) {
  for (const fs::path& entry : sorted_entries(folder)) {
    const std::string writer = entry.stem().extension();
    if (entry.extension() == ".part" && writer.size() > 1 &&
        writer.find_first_not_of("0123456789", 1) == std::string::npos)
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

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& entry : sorted_entries(folder)) {
    if (entry.filename().string().starts_with('.')) continue;
    if (fs::is_regular_file(entry)) files.push_back(entry);
    if (fs::is_directory(fs::symlink_status(entry)))
      std::ranges::copy(files_under(entry), std::back_inserter(files));
  }
  return files;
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
