#include "harness/course/workspace.hpp"

#include <cstdlib>

#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

std::optional<fs::path> search_workspace() {
  if (const char* named = std::getenv("WARPLAB_WORKSPACE"))
    return fs::weakly_canonical(fs::absolute(named));
  std::error_code error;
  for (fs::path folder = fs::current_path(error); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / kWorkspaceMark, error)) return folder;
    if (fs::exists(folder / "harness/course", error)) break;  // a checkout or a handout
  }
  return std::nullopt;
}

std::optional<fs::path> search_work_root() {
  const Installation& ours = installation();
  // The files in another course's own folder are not work on this course.
  std::optional<fs::path> workspace = search_workspace();
  if (workspace && (workspace != course_of_workspace() || workspace == ours.course))
    return workspace;
  return ours.is_installed && !ours.has_other_course() ? std::nullopt : std::optional(ours.course);
}

}  // namespace

std::optional<fs::path> course_of_workspace() {
  const std::optional<fs::path> workspace = search_workspace();
  std::error_code error;
  if (!workspace || !fs::exists(*workspace / kCourseMark, error)) return std::nullopt;
  const std::string named = read_file(*workspace / kCourseMark);
  fs::path course = fs::canonical(*workspace / named.substr(0, named.find_first_of("\r\n")), error);
  if (error)
    throw UsageError("the course that " + (*workspace / kCourseMark).string() +
                     " names has moved. Write its new place into that file.");
  return course;
}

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
  const bool is_checkout =
      !installation().is_installed && !fs::exists(work_root() / kWorkspaceMark);
  return (is_checkout ? installation().kernel_cache.parent_path() : work_root() / kStateFolder) /
         "ctest-results";
}

}  // namespace warplab
