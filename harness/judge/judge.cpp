#include "harness/judge/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/compile/course_library.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/compile/lab_code.hpp"
#include "harness/compile/project_build.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/judge/program_runs.hpp"
#include "harness/judge/verdict.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {

Judge::Judge(Exercise exercise, JobRecipe recipe, Judgement judgement)
    : exercise_(std::move(exercise)),
      recipe_(std::move(recipe)),
      judgement_(std::move(judgement)),
      next_(judgement_.progress == Progress::requested ? Stage::build : Stage::small_sizes) {
  if (!exercise_.program) return;
  Machine& machine = judgement_.request.machine;
  if (machine.card) machine.why_no_card = "a whole program is always modelled";
  machine.card.reset();
  if (is_handed_out(exercise_)) machine.model = card_of_handed_out_runs(exercise_);
}

bool Judge::can_go_on() const {
  const bool has_pending_side = std::ranges::any_of(judgement_.sizes, [](const SizeResult& size) {
    return size.simulator.outcome == Outcome::pending || size.gpu.outcome == Outcome::pending;
  });
  return judgement_.fault.empty() &&
         (has_pending_side ||
          (!judgement_.is_timed() && !judgement_.is_wrong() &&
           (judgement_.progress == Progress::requested || judgement_.progress == Progress::built)));
}

void Judge::run_through(Stage last) {
  for (; next_ <= last && can_go_on(); next_ = static_cast<Stage>(static_cast<int>(next_) + 1)) {
    try {
      run(next_);
      book_fault_of_sizes();
    } catch (const std::exception& error) {
      judgement_.fault = error.what();
    }
  }
  for (Finding& finding : judgement_.findings) {
    if (finding.file.empty()) finding.file = exercise_.file_name();
  }
}

void Judge::run(Stage stage) {
  if (exercise_.program && stage != Stage::build) {
    if (judgement_.sizes.empty()) plan_sizes();
    check_runs(stage == Stage::small_sizes ? SizeKind::small : SizeKind::timed);
    if (stage != Stage::small_sizes && !judgement_.is_wrong() &&
        first_simulator_failure(judgement_.sizes) == nullptr)
      compare_runs();
    return;
  }
  switch (stage) {
    case Stage::build:
      return build();
    case Stage::small_sizes:
      if (judgement_.sizes.empty()) plan_sizes();
      return check_small_sizes();
    case Stage::large_sizes:
      return check_large_sizes();
    case Stage::card_sizes:
      return check_on_card();
    case Stage::speed:
      if (!measure_speed()) model_speed();
  }
}

void Judge::build() {
  const Request& request = judgement_.request;
  if (request.source.empty()) {
    judgement_.notes.push_back(fmt::format("The submission has no {}.", exercise_.file_name()));
    judgement_.progress = Progress::not_started;
    return;
  }
  std::string& source = judgement_.source;
  try {
    source = read_user_text(request.source);
  } catch (const UsageError& error) {
    judgement_.findings = {{.kind = FindingKind::compile_error, .message = error.what()}};
    judgement_.progress = Progress::compile_error;
    return;
  }
  if (!request.is_experiment && is_same_code(source, read_user_text(exercise_.skeleton()))) {
    judgement_.progress = Progress::not_started;
    return;
  }
  const BuildOptions usual{request.machine.architecture,
                           request.is_course_file ? Warnings::are_errors : Warnings::allowed,
                           request.sandbox, request.library_folder};
  // The lab's own code compiles meanwhile. If that fails, the first use of it says so.
  [[maybe_unused]] const auto tests =
      std::async(std::launch::async, [&] { compiled_tests(exercise_); });
  const BuiltLibrary built = exercise_.program
                                 ? build_project(exercise_, source, request.machine.model, usual)
                                 : build_library(exercise_, source, usual);
  if (built.failure) judgement_.findings = {*built.failure};
  judgement_.library = built.path;
  judgement_.progress = !built.failure ? Progress::built
                        : built.failure->kind == FindingKind::compile_error
                            ? Progress::compile_error
                            : Progress::breaks_rules;
}

fs::path Judge::course_library(const fs::path& file) const {
  return build_course_library(exercise_, file, judgement_.request.machine.architecture);
}

SizeResult& Judge::result_of(const TimedCase& timed) {
  return *std::ranges::find_if(judgement_.sizes, [&](const SizeResult& size) {
    return size.kind == SizeKind::timed && size.size == timed.size;
  });
}

// Only a student who has passed is shown the fastest solution, so nobody else waits for it.
void Judge::time_fastest(const std::function<double(const Size&)>& microseconds) {
  const Request& request = judgement_.request;
  if (pace_of(exercise_, judgement_) != Pace::fast || request.is_course_file ||
      request.is_experiment)
    return;
  try {
    for (std::size_t i = 0; i < exercise_.timed.size(); ++i) {
      Timing& timing = judgement_.timings[i];
      timing.fastest =
          exercise_.fastest_rung.empty() ? timing.reference : microseconds(exercise_.timed[i].size);
    }
  } catch (const std::exception& error) {
    // The grade does not depend on it.
    judgement_.notes.push_back("The fastest solution could not be timed: " +
                               first_lines(error.what(), 1));
  }
}

}  // namespace warplab
