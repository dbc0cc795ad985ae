#include "harness/course/workspace.hpp"

#include <cstdlib>

#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

std::optional<fs::path> search_work_root() {
  if (const char* named = std::getenv("WARPLAB_WORKSPACE")) return fs::absolute(named);
  std::error_code error;
  fs::path folder = fs::current_path(error);
  for (; folder.has_relative_path() && folder != installation().course;
       folder = folder.parent_path()) {
    if (fs::exists(folder / kWorkspaceMark, error)) return folder;
  }
  return installation().is_installed ? std::nullopt : std::optional(installation().course);
}

}  // namespace

const std::optional<fs::path>& find_work_root() {
  static const std::optional<fs::path> root = search_work_root();
  return root;
}

const fs::path& work_root() {
  if (find_work_root()) return *find_work_root();
  throw UsageError(
      "this folder is in no workspace. Make one with `grader init DIR`, and run this there.");
}

fs::path relative_working_file(const Exercise& exercise) {
  return "labs" / exercise.lab_folder.filename() / exercise.file_name();
}

fs::path working_file(const Exercise& exercise) {
  return work_root() / relative_working_file(exercise);
}

fs::path ctest_results_folder() {
  const bool is_checkout = work_root() == installation().course;
  return (is_checkout ? installation().build : work_root() / kStateFolder) / "ctest-results";
}

}  // namespace warplab
