// Writes archives, and a class in the form of each platform's download.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "harness/support/files.hpp"

#ifdef WARPLAB_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>

#include <memory>
#include <stdexcept>
#endif

namespace warplab {

struct Packed {
  enum class Type { file, symlink, hardlink };

  std::string path{};
  std::string contents{};  // or a link's target
  Type type = Type::file;
};

// The files under a folder, by name.
inline std::vector<Packed> packed_files_under(const fs::path& folder,
                                              const std::string& prefix = "") {
  std::vector<Packed> files;
  for (const fs::path& entry : sorted_entries(folder)) {
    const std::string path = prefix + entry.filename().string();
    if (fs::is_directory(entry)) {
      for (Packed& file : packed_files_under(entry, path + '/')) files.push_back(std::move(file));
    } else {
      files.push_back({path, read_file(entry)});
    }
  }
  return files;
}

enum class Download { folders, canvas, moodle, moodle_underscore, moodle_flat, blackboard };

inline constexpr Download kDownloads[] = {Download::folders,     Download::canvas,
                                          Download::moodle,      Download::moodle_underscore,
                                          Download::moodle_flat, Download::blackboard};

// `folder` has a flat folder for each student. Canvas's and Moodle's ids count from 101, and every
// form keeps the students' names.
inline std::vector<Packed> as_download(const fs::path& folder, Download form) {
  std::vector<Packed> files;
  int id = 100;
  int attachment = 5000;
  for (const fs::path& student : sorted_entries(folder)) {
    const std::string name = student.filename();
    const std::string moodle = fmt::format("{}_{}_assignsubmission_file", name, ++id);
    const std::string blackboard = fmt::format("Lab 3_{}_attempt_2031-03-04-10-20-30", name);
    if (form == Download::blackboard) {
      files.push_back({blackboard + ".txt", fmt::format("Name: A Student ({})\r\n", name)});
    }
    for (Packed& file : packed_files_under(student)) {
      const std::string canvas = fmt::format("{}_{}_{}_", name, id, ++attachment);
      const std::string prefixes[] = {name + '/',    canvas,       moodle + '/',
                                      moodle + "_/", moodle + '_', blackboard + '_'};
      file.path.insert(0, prefixes[static_cast<int>(form)]);
      files.push_back(std::move(file));
    }
  }
  return files;
}

#ifdef WARPLAB_HAS_LIBARCHIVE
// The bytes of an archive in the format that `name` ends in. In the C locale, a zip gets the names'
// bytes as they are, with no mark of their encoding.
inline std::string archive_bytes(const std::vector<Packed>& files,
                                 const std::string& name = "a.zip", const char* options = "") {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "archive";
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status < ARCHIVE_WARN) throw std::runtime_error("cannot write " + name);
  };
  check(archive_write_set_format_filter_by_ext(writer.get(), name.c_str()));
  check(archive_write_set_options(writer.get(), options));
  check(archive_write_open_filename(writer.get(), path.c_str()));
  for (const Packed& file : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    const bool is_file = file.type == Packed::Type::file;
    const bool is_symlink = file.type == Packed::Type::symlink;
    archive_entry_set_pathname(entry.get(), file.path.c_str());
    archive_entry_set_mode(entry.get(), (is_symlink ? AE_IFLNK : AE_IFREG) | 0644);
    archive_entry_set_size(entry.get(), is_file ? file.contents.size() : 0);
    if (is_symlink) archive_entry_set_symlink(entry.get(), file.contents.c_str());
    if (!is_file && !is_symlink) archive_entry_set_hardlink(entry.get(), file.contents.c_str());
    check(archive_write_header(writer.get(), entry.get()));
    if (is_file)
      check(archive_write_data(writer.get(), file.contents.data(), file.contents.size()));
  }
  check(archive_write_close(writer.get()));
  return read_file(path);
}

inline void write_archive(const fs::path& path, const std::vector<Packed>& files) {
  write_file(path, archive_bytes(files, path.filename()));
}
#endif

}  // namespace warplab
