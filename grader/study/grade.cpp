#include "grader/study/grade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/runner.hpp"
#include "grader/report/html/sheet_page.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/output_file.hpp"
#include "grader/report/sheet.hpp"
#include "grader/report/terminal.hpp"
#include "grader/study/own_files.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/course/workspace.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

// With more, the early verdicts would push the sheet off the screen.
constexpr std::size_t kMostEarlyVerdicts = 4;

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
  Report report{.labs = load_labs(selection), .results = {}};
  const std::vector<Exercise> exercises = select_exercises(report.labs, selection);
  const TemporaryFolder staging;
  const Submission submission =
      options.submission.empty() ? Submission{}
                                 : take_submission(options.submission, {.exercises = exercises,
                                                                        .staging = staging.path()});
  Request shared = request_for(selection);
  shared.sandbox = sandbox_for(selection, options.submission, staging.path());
  shared.is_patient = options.runs_every_size;
  shared.is_replay &= !options.solutions;  // the references pass with any seed
  std::vector<Task> tasks;
  tasks.reserve(exercises.size());
  for (const Exercise& exercise : exercises)
    tasks.push_back(make_task(exercise, source_of(exercise, options, submission), shared));
  report.results = run_tasks(
      tasks, tasks.size() <= kMostEarlyVerdicts ? EarlyVerdicts::shown : EarlyVerdicts::hidden);
  report.options = options_to_repeat(selection, options.submission);

  fmt::print("{}",
             render_sheet(report, wants_colour(), options.is_full ? Detail::full : Detail::brief));
  if (options.lists_problems) fmt::print("\n{}", render_problems(report));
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
