#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);

// When written bytes reach the disk. Only a file that was flushed is sure to outlast a power cut.
enum class Flush { later, now };

// Readers see the old contents or the new, never a part. Creates missing folders.
void write_file(const fs::path& path, std::string_view contents, Flush flush = Flush::later);

// What write_file left in this folder when it was killed. No other process may be writing there.
void remove_drafts(const fs::path& folder);

// The entries of a folder by name; none if the folder is missing.
std::vector<fs::path> sorted_entries(const fs::path& folder);

// The files in a folder and in all below it, by name. Hidden files and folders are left out.
std::vector<fs::path> files_under(const fs::path& folder);

// Whether `path` lies in `folder` once links are resolved.
bool is_inside(const fs::path& path, const fs::path& folder);

class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace warplab
