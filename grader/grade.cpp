#include "grader/grade.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/exit_status.hpp"
#include "grader/html/sheet_page.hpp"
#include "grader/intake/submissions.hpp"
#include "grader/json_report.hpp"
#include "grader/output_file.hpp"
#include "grader/runner.hpp"
#include "grader/sheet.hpp"
#include "grader/terminal.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// Whoever grades one folder can settle this at once, so no rule chooses for them.
void refuse_differing_copies(const fs::path& folder, const Exercise& exercise) {
  const fs::path lab = exercise.lab_folder.filename();
  fs::path found;
  for (const fs::path& place : {folder / "labs" / lab, folder / lab, folder}) {
    const fs::path file = place / exercise.file_name();
    std::error_code missing;
    if (!fs::is_regular_file(fs::symlink_status(file, missing))) continue;
    if (!found.empty() && read_user_text(found) != read_user_text(file)) {
      throw UsageError(fmt::format("{} and {} differ. Remove the one that is not to be graded.",
                                   found.string(), file.string()));
    }
    found = file;
  }
}

Submission take_submission(const fs::path& path, const Intake& intake) {
  for (const Exercise& exercise : intake.exercises) {
    refuse_differing_copies(fs::absolute(path), exercise);
  }
  Submission submission = read_submission(path, intake);
  for (const std::string& flag : submission.flags) fmt::print(stderr, "grader: note: {}\n", flag);
  if (submission.files.empty()) {
    const Exercise& first = intake.exercises.front();
    throw UsageError(fmt::format("{} holds no exercise file. Name the folder that has {} or {}.",
                                 path.string(), first.file_name(),
                                 (first.lab_folder.filename() / first.file_name()).string()));
  }
  return submission;
}

// Empty if there is no such file.
fs::path source_of(const Exercise& exercise, const GradeOptions& options,
                   const Submission& submission) {
  if (options.solutions) {
    require_solutions(exercise, "--solutions");
    return exercise.reference();
  }
  if (options.submission.empty()) {
    return fs::exists(working_file(exercise)) ? working_file(exercise) : fs::path();
  }
  const auto file = submission.files.find(exercise.id());
  return file == submission.files.end() ? fs::path() : file->second;
}

}  // namespace

std::vector<Exercise> select_exercises(const std::vector<Lab>& labs, const Selection& selection) {
  std::vector<Exercise> chosen;
  std::vector<std::string> ids;
  for (const Lab& lab : labs) {
    for (const Exercise& exercise : lab.exercises) {
      ids.push_back(exercise.id());
      const std::string& name = selection.exercise;
      if (selection.lab.value_or(lab.number) == lab.number &&
          (name.empty() || name == exercise.name || name == exercise.id())) {
        chosen.push_back(exercise);
      }
    }
  }
  if (chosen.empty()) {
    throw UsageError(fmt::format("no such lab or exercise. There are: {}", fmt::join(ids, ", ")));
  }
  return chosen;
}

int grade(const Selection& selection, const GradeOptions& options) {
  for (const fs::path& file : {options.json, options.html}) {
    if (!file.empty()) check_output_file(file);
  }
  Report report{.labs = load_course(installation().course), .results = {}};
  const std::vector<Exercise> exercises = select_exercises(report.labs, selection);
  const TemporaryFolder staging;
  const Submission submission =
      options.submission.empty() ? Submission{}
                                 : take_submission(options.submission, {.exercises = exercises,
                                                                        .staging = staging.path()});
  std::vector<Task> tasks;
  tasks.reserve(exercises.size());
  for (const Exercise& exercise : exercises) {
    tasks.push_back(
        {exercise,
         {.exercise = exercise.id(), .source = source_of(exercise, options, submission)}});
  }

  const Machine machine = find_machine(parse_backend(selection.backend));
  const std::uint64_t seed = selection.seed.value_or(fresh_seed());
  for (Task& task : tasks) {
    task.request.machine = machine;
    task.request.seed = seed;
  }
  report.results = run_tasks(tasks);

  fmt::print("{}", render_sheet(report, wants_colour()));
  std::fflush(stdout);
  if (!options.json.empty()) write_file(options.json, render_json(report));
  if (!options.html.empty())
    write_file(options.html,
               render_sheet_page(report, "warplab score sheet", load_published_run()));
  const bool has_fault =
      std::any_of(report.results.begin(), report.results.end(), [](const Result& result) {
        return result.status == Status::ungraded && !result.inconclusive;
      });
  if (has_fault) return kExitFault;
  return report.score() < options.fail_under.value_or(0) ? kExitFailed : kExitGraded;
}

int print_ctest_sheet() {
  std::vector<Record> records;
  for (const fs::path& file : sorted_entries(ctest_results_folder())) {
    records.push_back(load_record(file));
  }
  if (records.empty()) return kExitGraded;
  Report report{.labs = load_course(installation().course), .results = {}};
  for (const Exercise& exercise : select_exercises(report.labs, {})) {
    for (const Record& record : records) {
      if (record.request.exercise == exercise.id())
        report.results.push_back(score(exercise, record));
    }
  }
  if (!report.results.empty()) fmt::print("\n{}", render_sheet(report, wants_colour()));
  return kExitGraded;
}

}  // namespace warplab
