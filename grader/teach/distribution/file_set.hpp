// Files that are gathered in memory, so that nothing is written until all of them are ready.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace warplab {

struct PackedFile {
  std::string contents{};
  bool is_executable = false;
};

// By relative path.
using FileSet = std::map<std::filesystem::path, PackedFile>;

// These throw UsageError unless writing there would replace nothing. Call them before the work.
void check_new_folder(const std::filesystem::path& folder);
void check_new_zip(const std::filesystem::path& zip);

// These check again, and leave nothing behind if they fail.
void write_new_folder(const std::filesystem::path& folder, const FileSet& files);
void write_new_zip(const std::filesystem::path& zip, const FileSet& files);

// Without libarchive, it writes a folder of that name instead.
void replace_zip(const std::filesystem::path& zip, const FileSet& files);
void remove_zip(const std::filesystem::path& zip);

}  // namespace warplab
