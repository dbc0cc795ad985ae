#include "grader/teach/distribution/workspace_layout.hpp"

#include <fmt/format.h>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/selection.hpp"
#include "grader/teach/distribution/course_files.hpp"
#include "grader/teach/distribution/page_fitting.hpp"
#include "harness/compile/lab_code.hpp"
#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// The tests, the skeletons and lab.yaml stay with the grader, where editing a copy cannot mislead.
bool is_for_the_student(const fs::path& path) {
  const fs::path folder = path.parent_path().filename();
  if (std::ranges::count(path, "project") > 0) return true;
  return folder != "tests" && folder != "skeleton" && path.filename() != "lab.yaml";
}

// `course` is empty for warplab's own.
FileSet workspace_tools(const fs::path& course) {
  const fs::path& source = installation().source;
  FileSet files{{"grade", {template_text(source, "workspace_grade.sh"), true}},
                {"CTestTestfile.cmake",
                 {"set(grader ./grade)\n" + read_file(source / "cmake/LabTests.cmake")}},
                {"CTestCustom.cmake", {template_text(source, "workspace_ctest_custom.cmake")}},
                {".gitignore",
                 {fmt::format("/build/\n/Testing/\n/{}/*\n!/{}\n!/{}\n", kStateFolder,
                              kWorkspaceMark, kCourseMark)}},
                {kWorkspaceMark, {installation().grader().string() + '\n'}}};
  if (!course.empty()) files[kCourseMark] = {course.string() + '\n'};
  return files;
}

}  // namespace

void add_workspace_tools(const fs::path& course) {
  if (fs::exists(course / "harness")) return;  // a checkout has its own
  for (const auto& [path, file] : workspace_tools(".")) {
    if (fs::exists(fs::symlink_status(course / path))) continue;
    write_file(course / path, file.contents);
    if (file.is_executable) fs::permissions(course / path, fs::perms{0111}, fs::perm_options::add);
  }
}

int write_workspace(const fs::path& folder) {
  check_new_folder(folder);
  const fs::path& course = installation().course;
  const std::vector<Lab> labs = load_course(course);
  const fs::path& source = installation().source;
  FileSet files = student_docs(source);
  for (const Lab& lab : labs) {
    files.merge(lab_files(lab));
    files.merge(chart_files(lab));
  }
  std::erase_if(files, [](const auto& file) { return !is_for_the_student(file.first); });
  files["README.md"] = {front_page(template_text(source, "workspace_readme.md.in"), labs)};
  fit_pages(files);
  files.merge(editor_files(source));
  for (const fs::path& file : sorted_entries(installation().build / "editor"))
    files["build/editor" / file.filename()] = {read_file(file)};
  files.merge(workspace_tools(installation().has_other_course() ? installation().course : ""));
  write_new_folder(folder, files);

  fmt::print("{}", printable(fmt::format("Made a workspace in {}. Start with its README.md.\n",
                                         folder.string())));
  if (fs::exists(course / "solutions")) {
    fmt::print("{}", printable(fmt::format("The worked solutions stay in {}.\n",
                                           (course / "solutions").string())));
  }
  return kExitGraded;
}

int compile_all_lab_code() {
  const std::vector<Exercise> exercises =
      select_exercises(load_course(installation().course), {.includes_electives = true});
  for_each_in_parallel(exercises.size(), [&](std::size_t i) {
    compiled_tests(exercises[i]);
    if (!exercises[i].program) compiled_entry(exercises[i]);
  });
  return kExitGraded;
}

int list_exercises_for_ctest() {
  const std::vector<Lab> labs = load_course(installation().course);
  const std::vector<Exercise> required = select_exercises(labs, {});
  for (const Exercise& exercise : select_exercises(labs, {.includes_electives = true})) {
    const bool is_left_out = std::ranges::count(required, exercise.id(), &Exercise::id) == 0;
    fmt::print("{}{}\n", exercise.id(), is_left_out ? " elective" : "");
  }
  return kExitGraded;
}

}  // namespace warplab
