#include "grader/teach/distribution/file_set.hpp"

#include <fmt/format.h>
#include <unistd.h>

#ifdef WARPLAB_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

#include <ctime>
#include <memory>

#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

bool is_taken(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(fs::symlink_status(path, unreadable));
}

void check_creatable(const fs::path& path) {
  fs::path nearest = fs::absolute(path);
  while (!is_taken(nearest)) nearest = nearest.parent_path();
  if (fs::is_directory(nearest) && access(nearest.c_str(), W_OK) == 0) return;
  throw UsageError(fmt::format("cannot create {}, since {} is not a folder that you may write in.",
                               path.string(), nearest.string()));
}

#ifdef WARPLAB_HAS_LIBARCHIVE
constexpr bool kCanZip = true;

// Fixed, so that the same files give the same zip.
constexpr std::time_t kZipTime = 1'700'000'000;

std::string zipped(const FileSet& files) {
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                    archive_write_free);
  const auto require = [&](bool is_done) {
    if (is_done) return;
    const char* reason = archive_error_string(zip.get());
    throw MachineFault(fmt::format("cannot make the zip: {}", reason ? reason : "no reason given"));
  };
  const auto append = [](archive*, void* to, const void* data, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  require(archive_write_set_format_zip(zip.get()) == ARCHIVE_OK);
  require(archive_write_set_bytes_in_last_block(zip.get(), 1) == ARCHIVE_OK);  // no padding
  require(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const auto& [path, file] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    const auto size = static_cast<la_ssize_t>(file.contents.size());
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.is_executable ? 0755 : 0644));
    archive_entry_set_mtime(entry.get(), kZipTime, 0);
    archive_entry_set_size(entry.get(), size);
    require(archive_write_header(zip.get(), entry.get()) >= ARCHIVE_WARN);
    require(archive_write_data(zip.get(), file.contents.data(), file.contents.size()) == size);
  }
  require(archive_write_close(zip.get()) == ARCHIVE_OK);
  return bytes;
}
#else
constexpr bool kCanZip = false;

std::string zipped(const FileSet& /*files*/) { throw std::logic_error("there is no libarchive"); }
#endif

}  // namespace

void check_new_folder(const fs::path& folder) {
  if (folder.empty()) throw UsageError("the folder's name is empty. Name a new folder.");
  if (is_taken(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw UsageError(fmt::format("{} is there already, and is not an empty folder. Name a new one.",
                                 folder.string()));
  }
  check_creatable(folder);
}

void check_new_zip(const fs::path& zip) {
  if (!kCanZip) {
    throw UsageError(
        "this grader was built without libarchive, so it cannot write a zip. Install "
        "libarchive-dev, delete build/, and try again.");
  }
  if (zip.extension() != ".zip") throw UsageError("name a zip file, such as autograder.zip");
  if (is_taken(zip)) {
    throw UsageError(
        fmt::format("{} is there already. Remove it, or name a new file.", zip.string()));
  }
  check_creatable(zip);
}

void write_new_folder(const fs::path& folder, const FileSet& files) {
  check_new_folder(folder);
  try {
    for (const auto& [path, file] : files) {
      write_file(folder / path, file.contents);
      if (!file.is_executable) continue;
      fs::permissions(folder / path,
                      fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                      fs::perm_options::add);
    }
  } catch (const std::exception&) {
    std::error_code ignored;
    for (const auto& entry : files) fs::remove_all(folder / *entry.first.begin(), ignored);
    throw;
  }
}

void replace_zip(const fs::path& zip, const FileSet& files) {
  if (kCanZip) return write_file(zip, zipped(files));
  remove_zip(zip);
  write_new_folder(fs::path(zip).replace_extension(), files);
}

void remove_zip(const fs::path& zip) {
  fs::remove(zip);
  if (!kCanZip) fs::remove_all(fs::path(zip).replace_extension());
}

void write_new_zip(const fs::path& zip, const FileSet& files) {
  check_new_zip(zip);
  write_file(zip, zipped(files));
}

}  // namespace warplab
