#include "grader/author/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/author/agreement.hpp"
#include "grader/author/declaration.hpp"
#include "grader/author/mutate.hpp"
#include "grader/author/pass_marks.hpp"
#include "grader/grading/exit_status.hpp"
#include "grader/grading/runner.hpp"
#include "grader/report/model_wording.hpp"
#include "grader/report/output_file.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMutantsOfReference = 6;

struct Check {
  fs::path file;
  Declaration declared;
};

std::vector<Check> declared_files(const fs::path& folder) {
  std::vector<Check> checks;
  for (const fs::path& file : sorted_entries(folder)) {
    if (file.extension() != ".cu") continue;
    checks.push_back({file, parse_declaration(read_user_text(file), file)});
  }
  return checks;
}

std::vector<Check> checks_of(const Exercise& exercise, int architecture) {
  const std::vector<Check> rungs = declared_files(exercise.ladder());
  const std::vector<Check> mistakes = declared_files(exercise.ladder() / "wrong");
  const auto is_naive = [&](const Check& rung) {
    return rung.file == exercise.naive() && rung.declared.expect == "slow";
  };
  if (!exercise.naive_rung.empty() && std::ranges::none_of(rungs, is_naive))
    throw UsageError(fmt::format("{} is the naive solution, so start it with `// expect: slow`",
                                 exercise.naive().string()));
  if (!exercise.fastest_rung.empty() && rungs.back().file != exercise.fastest()) {
    throw UsageError(fmt::format("the `record` of {} must be the last rung, {}", exercise.id(),
                                 rungs.back().file.filename().string()));
  }
  std::vector<Check> checks{{exercise.skeleton(), {.expect = "not-started"}},
                            {exercise.reference(), {.expect = "passed"}}};
  checks.insert(checks.end(), rungs.begin(), rungs.end());
  if (architecture == kHopper)
    std::ranges::copy(declared_files(exercise.hopper_rungs()), std::back_inserter(checks));
  checks.insert(checks.end(), mistakes.begin(), mistakes.end());
  return checks;
}

std::string build_problem(const Task& task, const BuildOptions& options) {
  const BuiltLibrary built =
      build_library(task.exercise, read_user_text(task.request.source), options);
  return built.failure ? headline(*built.failure) : "";
}

std::string summary(const Result& result) {
  const Judgement& judgement = result.judgement;
  if (!judgement.findings.empty())
    return fmt::format("{}{}", name_of(judgement.findings.front().kind),
                       judgement.request.skips_simulator ? " (card alone)" : "");
  std::string text(name_of(result.status));
  for (const Timing& timing : judgement.timings) {
    text += fmt::format("  {:.2f}x ({})", timing.ratio.median, format_duration(timing.yours));
  }
  text += "  " + explanation_of(result).cause;
  return text;
}

bool report(const fs::path& file, const std::string& outcome, const std::string& problem) {
  fmt::print("{:<4} {:<66} {}\n", problem.empty() ? "ok" : "FAIL",
             printable(file.lexically_relative(installation().course).string()), outcome);
  if (!problem.empty()) fmt::print("     {}\n", printable(problem));
  return problem.empty();
}

// For a lab that lab.yaml declares, whose author may not have chosen its marks.
void advise_on_marks(const Exercise& exercise, const std::vector<Result>& results) {
  const auto naive = std::ranges::find_if(results, [&](const Result& result) {
    return result.judgement.request.source == exercise.naive();
  });
  if (naive == results.end())
    fmt::print(
        "{}: with no slow solution, nothing shows whether the pass mark teaches a lesson. Name one "
        "with 'naive'.\n",
        exercise.id());
  for (std::size_t i = 0; naive != results.end() && i < naive->judgement.timings.size(); ++i) {
    const Timing& timing = naive->judgement.timings[i];
    const TimedCase marks = suggested_marks({}, timing.ratio.median);
    fmt::print(
        "{}: with {}, the slow solution takes {:.2f}x the reference's time. {}\n", exercise.id(),
        timing.size, timing.ratio.median,
        is_slow_enough(timing.ratio.median)
            ? fmt::format(
                  "The lesson shows. Suggested marks: pass {}, zero {}; lab.yaml has {} and {}.",
                  marks.pass, marks.zero, exercise.timed[i].pass, exercise.timed[i].zero)
            : "The lesson does not show. Try a larger size, or a faster reference.");
  }
}

}  // namespace

int verify(const Selection& selection, const fs::path& table) {
  if (!table.empty()) check_output_file(table);
  const std::vector<Exercise> exercises =
      select_exercises(load_course(installation().course), selection);
  require_solutions(exercises.front(), "`grader verify`");
  Request shared = request_for(selection);
  shared.is_course_file = true;
  shared.needs_measured_times = true;
  const Machine& machine = shared.machine;
  if (!table.empty() && !machine.card)
    throw UsageError("--table compares the model with a card, so it needs a GPU");

  std::vector<Check> checks;
  std::vector<Task> tasks;
  std::vector<Task> only_compiled;
  for (const Exercise& exercise : exercises) {
    for (const Check& check : checks_of(exercise, machine.architecture)) {
      checks.push_back(check);
      tasks.push_back(make_task(exercise, check.file, shared));
      tasks.back().request.is_course_file =
          exercise.declaration.empty();  // an instructor's files may warn
      if (!machine.card || check.declared.on_card.empty() || exercise.program) continue;
      checks.push_back(check);
      tasks.push_back(tasks.back());
      tasks.back().request.skips_simulator = true;
    }
    if (machine.architecture == kHopper) continue;
    for (const Check& check : declared_files(exercise.hopper_rungs()))
      only_compiled.push_back(make_task(exercise, check.file, shared));
  }

  std::vector<std::string> problems(tasks.size());
  for_each_in_parallel(tasks.size(), [&](std::size_t i) {
    // Grading never compiles an untouched skeleton.
    // A whole program's may have gaps that do not compile.
    if (checks[i].declared.expect == "not-started" && !tasks[i].exercise.program)
      problems[i] = build_problem(tasks[i], {machine.architecture});
  });
  const std::vector<Result> results = run_tasks(tasks);

  fmt::print("Seed {}, {}\n", shared.seed,
             machine.card ? "measured on the " + machine.card->name
                          : fmt::format("modelled for the {}: {}", describe_model(machine.model),
                                        machine.why_no_card));
  std::size_t failed = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::string problem = problems[i] + contradiction(checks[i].declared, results[i]);
    if (!report(checks[i].file, summary(results[i]), problem)) ++failed;
  }
  for (const Task& task : only_compiled) {
    if (!report(task.request.source, "only compiled: it needs compute capability 9.0",
                build_problem(task, {kHopper, Warnings::are_errors})))
      ++failed;
  }
  for (const Exercise& exercise : exercises) {
    if (!exercise.declaration.empty()) advise_on_marks(exercise, results);
    // Files of mistakes are the author's own measure of the tests.
    if (failed == 0 && sorted_entries(exercise.ladder() / "wrong").empty())
      report_strength(exercise, shared, kMutantsOfReference);
  }
  if (!table.empty()) write_file(table, render_agreement(results));
  fmt::print("{} passed, {} failed\n", results.size() + only_compiled.size() - failed, failed);
  return failed == 0 ? kExitGraded : kExitFailed;
}

}  // namespace warplab
