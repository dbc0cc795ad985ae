#include "grader/study/grade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/intake/submissions.hpp"
#include "grader/grading/runner.hpp"
#include "grader/report/html/sheet_page.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/output_file.hpp"
#include "grader/report/sheet.hpp"
#include "grader/report/terminal.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

// The file in one of the three usual places, even through a link: this is the user's own folder.
// Whoever grades it can settle a doubt at once, so no rule chooses between two that differ.
fs::path file_in_usual_place(const fs::path& folder, const Exercise& exercise) {
  const fs::path lab = exercise.lab_folder.filename();
  fs::path found;
  for (const fs::path& place : {folder / "labs" / lab, folder / lab, folder}) {
    const fs::path file = place / exercise.file_name();
    std::error_code missing;
    if (!fs::is_regular_file(file, missing)) continue;
    if (!found.empty() && read_user_text(found) != read_user_text(file)) {
      throw UsageError(fmt::format("{} and {} differ. Remove the one that is not to be graded.",
                                   found.string(), file.string()));
    }
    found = file;
  }
  return found;
}

Submission take_submission(const fs::path& path, const Intake& intake) {
  Submission submission = read_submission(path, intake);
  for (const Exercise& exercise : intake.exercises) {
    const fs::path usual = file_in_usual_place(fs::absolute(path), exercise);
    if (usual.empty() || !submission.files.try_emplace(exercise.id(), usual).second) continue;
    std::erase_if(submission.flags, [](const std::string& flag) {
      return flag.ends_with("links are not followed.") || flag.starts_with("No exercise file");
    });
  }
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
  return submission.file_of(exercise);
}

}  // namespace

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
  Request shared = request_for(selection);
  shared.is_replay &= !options.solutions;  // the references pass with any seed
  std::vector<Task> tasks;
  tasks.reserve(exercises.size());
  for (const Exercise& exercise : exercises)
    tasks.push_back(make_task(exercise, source_of(exercise, options, submission), shared));
  report.results = run_tasks(tasks, EarlyVerdicts::shown);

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
  std::vector<Judgement> judgements;
  for (const fs::path& file : sorted_entries(ctest_results_folder())) {
    judgements.push_back(load_judgement(file));
  }
  if (judgements.empty()) return kExitGraded;
  Report report{.labs = load_course(installation().course), .results = {}};
  for (const Exercise& exercise : select_exercises(report.labs, {.includes_electives = true})) {
    for (const Judgement& judgement : judgements) {
      if (judgement.request.exercise == exercise.id())
        report.results.push_back(score(exercise, judgement));
    }
  }
  if (!report.results.empty()) fmt::print("\n{}", render_sheet(report, wants_colour()));
  return kExitGraded;
}

}  // namespace warplab
