#include "grader/distribution/handout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "grader/distribution/course_files.hpp"
#include "grader/distribution/markdown_pruning.hpp"
#include "grader/exit_status.hpp"
#include "grader/grade.hpp"
#include "harness/compile/compiled_solution.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// How the docs name the files and commands that only the instructor has.
constexpr std::array kWithheld{"solutions/",       "reference/",   "examples/",    "benchmarks/",
                               "tests/simulator",  "./selftest",   ".ci/",         "--solutions",
                               "grader verify",    "grader bench", "grader class", "grader handout",
                               "grader gradescope"};

bool names_withheld(std::string_view code) {
  return std::any_of(kWithheld.begin(), kWithheld.end(),
                     [&](const char* name) { return code.find(name) != std::string_view::npos; });
}

bool holds_path(const FileSet& files, const fs::path& path) {
  const std::string folder = (path / "").string();
  return std::any_of(files.begin(), files.end(), [&](const auto& file) {
    return file.first == path || file.first.string().starts_with(folder);
  });
}

void prune_pages(FileSet& files) {
  for (auto& [path, file] : files) {
    if (path.extension() != ".md") continue;
    const fs::path folder = path.parent_path();
    const auto is_missing = [&](std::string_view target) {
      return !holds_path(files, (folder / target).lexically_normal());
    };
    file.contents = prune_markdown(clean_text(file.contents),
                                   {.of_link = is_missing, .of_code = names_withheld});
  }
}

std::string front_page(const fs::path& course, const std::vector<Lab>& labs) {
  std::string list;
  for (const Lab& lab : labs) {
    list += fmt::format("- [Lab {:02}: {}](labs/{}/README.md)\n", lab.number, lab.title,
                        lab.exercises.front().lab_folder.filename().string());
  }
  const Exercise& first = labs.front().exercises.front();
  std::string page = template_text(course, "students_readme.md.in");
  page = replace_all(std::move(page), "@FIRST_LAB@", first.lab);
  page = replace_all(std::move(page), "@FIRST_EXERCISE@", first.name);
  return replace_all(std::move(page), "@LABS@\n", list);
}

FileSet compiled_files(const fs::path& course, const std::vector<Exercise>& exercises) {
  std::vector<std::pair<const Exercise*, fs::path>> solutions;
  for (const Exercise& exercise : exercises) {
    for (const fs::path& file : compared_solutions(exercise)) {
      solutions.emplace_back(&exercise, file);
    }
  }
  FileSet files;
  std::mutex adding;
  fmt::print(stderr, "Compiling {} solutions.\n", solutions.size());
  for_each_in_parallel(solutions.size(), [&](std::size_t i) {
    const auto& [exercise, source] = solutions[i];
    const auto compiled = compile_solution(*exercise, source);
    const std::lock_guard lock(adding);
    for (const auto& [path, text] : compiled) files[path.lexically_relative(course)] = {text};
  });
  return files;
}

}  // namespace

std::vector<Lab> labs_to_distribute(std::optional<int> number, const std::string& command) {
  std::vector<Lab> labs = load_course(installation().course);
  Selection selection;
  selection.lab = number;
  for (const Exercise& exercise : select_exercises(labs, selection)) {
    require_solutions(exercise, command);
  }
  std::erase_if(labs, [&](const Lab& lab) { return number && lab.number != *number; });
  return labs;
}

FileSet handout_sources(const fs::path& course, const std::vector<Lab>& labs) {
  FileSet files = tool_files(course);
  files.merge(student_docs(course));
  for (const Lab& lab : labs) files.merge(lab_files(lab));
  files["README.md"] = {front_page(course, labs)};
  prune_pages(files);
  return files;
}

int write_handout(const fs::path& folder, std::optional<int> lab) {
  const std::vector<Lab> labs = labs_to_distribute(lab, "`grader handout`");
  check_new_folder(folder);
  const fs::path& course = installation().course;
  const std::vector<Exercise> exercises = select_exercises(labs, {});
  FileSet files = handout_sources(course, labs);
  files.merge(compiled_files(course, exercises));
  write_new_folder(folder, files);
  fmt::print("Wrote the students' copy to {}. They start with its README.md.\n",
             printable(folder.string()));
  return kExitGraded;
}

}  // namespace warplab
