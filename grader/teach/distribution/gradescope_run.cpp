#include "grader/teach/distribution/gradescope_run.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <future>
#include <mutex>

#include "grader/grading/exit_status.hpp"
#include "grader/grading/intake/submissions.hpp"
#include "grader/grading/runner.hpp"
#include "grader/grading/selection.hpp"
#include "grader/report/sheet.hpp"
#include "grader/teach/classroom/copies.hpp"
#include "grader/teach/distribution/gradescope_results.hpp"
#include "harness/course/installation.hpp"
#include "harness/sandbox/sandbox.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

std::vector<Task> gradescope_tasks(const std::vector<Exercise>& exercises,
                                   const Submission& submission, const Sandbox& sandbox) {
  const Request shared{.seed = fresh_seed(),
                       .machine = find_machine(Backend::simulator),
                       .sandbox = sandbox,
                       .checks_every_block = true};
  std::vector<Task> tasks;
  tasks.reserve(exercises.size());
  for (const Exercise& exercise : exercises)
    tasks.push_back(make_task(exercise, submission.file_of(exercise), shared));
  for (const Exercise& exercise : exercises) {
    if (exercise.shown)
      tasks.push_back(make_task(*exercise.shown, submission.file_of(exercise), shared));
  }
  return tasks;
}

Result ungraded_because(const Task& task, const std::string& reason) {
  return score(task.exercise, {.request = task.request, .fault = reason});
}

// The sheet goes to the output that Gradescope shows to instructors alone.
// The report's results past the first `count` are those without the hidden sizes.
int publish(Report report, std::size_t count, const Submission& submission, const fs::path& file) {
  const std::vector<Result> shown(report.results.begin() + static_cast<std::ptrdiff_t>(count),
                                  report.results.end());
  report.results.resize(count);
  std::vector<std::string> flags = standing_of("", report).concerns;
  for (const Result& result : report.results) {
    if (const std::string copy = copy_of_published(result.exercise, result.judgement.source);
        !copy.empty())
      flags.push_back(copy);
  }
  for (const std::string& flag : flags) fmt::print("FLAG: {}\n", printable(flag));
  fmt::print("{}", render_sheet(report, false, Detail::full));
  const std::optional<std::string> results =
      render_gradescope_results(report, submission.flags, shown, flags);
  if (results) {
    write_file(file, *results);
  } else {
    fmt::print("No results are written, since they would show a 0 that may not be deserved.\n");
  }
  std::fflush(stdout);
  // With results, the run is a success to Gradescope, whatever they say.
  return results ? kExitGraded : kExitFault;
}

}  // namespace

int run_for_gradescope(const GradescopeRun& run) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{run.seconds};
  const Sandbox sandbox =
      choose_sandbox(run.no_sandbox ? "none" : "auto", {run.submission, run.results.parent_path()});
  fmt::print("Sandbox: {}\n", name_of(sandbox.kind));
  Report report{.labs = load_course(installation().course), .results = {}};
  const TemporaryFolder staging;
  const Intake intake{.exercises = select_exercises(report.labs, {.includes_electives = true}),
                      .staging = staging.path()};
  const Submission submission = read_submission(run.submission, intake);

  const std::vector<Task> tasks = gradescope_tasks(intake.exercises, submission, sandbox);
  for (const Task& task : tasks) {
    report.results.push_back(
        ungraded_because(task, "the time for this submission ran out before this was graded."));
  }
  std::mutex recording;
  const auto record = [&](std::size_t i, const Judgement& judgement) {
    const std::lock_guard lock(recording);
    const auto doubt = submission.doubts.find(tasks[i].exercise.id());
    report.results[i] =
        doubt != submission.doubts.end() ? ungraded_because(tasks[i], doubt->second)
        : submission.is_unreadable && judgement.progress == Progress::not_started
            ? ungraded_because(tasks[i], "its file may be in a part that could not be read.")
            : score(tasks[i].exercise, judgement);
  };
  std::future<void> grading = std::async(std::launch::async, [&] {
    run_tasks(tasks, record);
    // Very slow code gets the time that is left, so that it keeps no other exercise waiting.
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      if (report.results[i].is_final || !report.results[i].judgement.is_over_budget()) continue;
      Task patient = tasks[i];
      patient.request.is_patient = true;
      run_tasks({patient},
                [&](std::size_t /*task*/, const Judgement& judgement) { record(i, judgement); });
    }
  });
  if (grading.wait_until(deadline) == std::future_status::timeout) {
    // Gradescope's own timeout would score 0. The judge that is at work dies with this process.
    const std::lock_guard lock(recording);
    std::_Exit(publish(report, intake.exercises.size(), submission, run.results));
  }
  grading.get();
  return publish(report, intake.exercises.size(), submission, run.results);
}

}  // namespace warplab
