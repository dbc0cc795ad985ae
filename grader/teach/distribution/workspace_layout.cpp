#include "grader/teach/distribution/workspace_layout.hpp"

#include <fmt/format.h>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/selection.hpp"
#include "grader/teach/distribution/course_files.hpp"
#include "grader/teach/distribution/page_fitting.hpp"
#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// The tests, the skeletons and lab.yaml stay with the grader, where editing a copy cannot mislead.
bool is_for_the_student(const fs::path& path) {
  const fs::path folder = path.parent_path().filename();
  return folder != "tests" && folder != "skeleton" && path.filename() != "lab.yaml";
}

std::string test_list(const fs::path& course, const std::vector<Exercise>& exercises) {
  std::string list = template_text(course, "workspace_tests.cmake");
  for (const Exercise& exercise : exercises) {
    list += fmt::format("add_{}({} {})\n", exercise.is_elective ? "elective" : "exercise",
                        exercise.lab, exercise.name);
  }
  return list;
}

}  // namespace

int write_workspace(const fs::path& folder) {
  check_new_folder(folder);
  const fs::path& course = installation().course;
  const std::vector<Lab> labs = load_course(course);
  FileSet files = student_docs(course);

  for (const Lab& lab : labs) {
    files.merge(lab_files(lab));
    files.merge(chart_files(lab));
  }
  std::erase_if(files, [](const auto& file) { return !is_for_the_student(file.first); });
  files["README.md"] = {front_page(template_text(course, "workspace_readme.md.in"), labs)};
  fit_pages(files);
  files.merge(editor_files(course));
  for (const fs::path& file : sorted_entries(installation().build / "editor"))
    files["build/editor" / file.filename()] = {read_file(file)};
  files["grade"] = {template_text(course, "workspace_grade.sh"), true};
  files["CTestTestfile.cmake"] = {
      test_list(course, select_exercises(labs, {.includes_electives = true}))};
  files["CTestCustom.cmake"] = {template_text(course, "workspace_ctest_custom.cmake")};
  files[".gitignore"] = {
      fmt::format("/build/\n/Testing/\n/{}/*\n!/{}\n", kStateFolder, kWorkspaceMark)};
  files[kWorkspaceMark] = {(installation().programs() / "grader").string() + '\n'};
  write_new_folder(folder, files);

  fmt::print("{}", printable(fmt::format("Made a workspace in {}. Start with its README.md.\n",
                                         folder.string())));
  if (fs::exists(course / "solutions")) {
    fmt::print("{}", printable(fmt::format("The worked solutions stay in {}.\n",
                                           (course / "solutions").string())));
  }
  return kExitGraded;
}

int run_workspace_tests(const std::string& exercise_id) {
  const Exercise exercise = load_exercise(installation().course, exercise_id);
  const Ending ending = run({.arguments = {installation().judge(exercise.lab),
                                           "--gtest_filter=" + exercise.name + ".*"},
                             .capture_output = false},
                            std::chrono::hours(1))
                            .ending;
  return ending.succeeded() ? kExitGraded : kExitFailed;
}

}  // namespace warplab
