#include "harness/judge/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/compile/course_library.hpp"
#include "harness/compile/exercise_library.hpp"
#include "harness/compile/source_code.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/verdict.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

Stage stage_after(Progress progress) {
  if (progress == Progress::requested) return Stage::build;
  if (progress == Progress::built) return Stage::small_sizes;
  return progress == Progress::simulated ? Stage::large_sizes : Stage::speed;
}

}  // namespace

Judge::Judge(Exercise exercise, JobRecipe recipe, Judgement judgement)
    : exercise_(std::move(exercise)),
      recipe_(std::move(recipe)),
      judgement_(std::move(judgement)),
      next_(stage_after(judgement_.progress)) {}

bool Judge::can_go_on() const {
  return judgement_.fault.empty() && judgement_.progress != Progress::timed &&
         status_of(exercise_, judgement_) == Status::ungraded;
}

void Judge::run_through(Stage last) {
  for (; next_ <= last && can_go_on(); next_ = static_cast<Stage>(static_cast<int>(next_) + 1)) {
    try {
      run(next_);
    } catch (const Rejected& rejected) {
      judgement_.progress = Progress::wrong;
      judgement_.timings.clear();
      judgement_.findings = rejected.findings;
      judgement_.output = rejected.output;
    } catch (const CannotSimulate& limit) {
      judgement_.fault = describe_unsupported(limit.thing);
      judgement_.findings = {{.kind = FindingKind::unsupported, .message = limit.thing}};
    } catch (const std::exception& error) {
      judgement_.fault = error.what();
    }
  }
  if (exercise_.gives_partial_credit && lacks_count_of_sizes(judgement_)) count_right_sizes();
  for (Finding& finding : judgement_.findings) {
    if (finding.file.empty()) finding.file = exercise_.file_name();
  }
}

void Judge::run(Stage stage) {
  switch (stage) {
    case Stage::build:
      return build();
    case Stage::small_sizes:
      return check_small_sizes();
    case Stage::large_sizes:
      return check_large_sizes();
    case Stage::card_sizes:
      if (has_card()) check_on_card();
      judgement_.progress = Progress::correct;
      return;
    case Stage::speed:
      has_card() ? measure_speed() : model_speed();
      judgement_.progress = Progress::timed;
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
  const BuiltLibrary built =
      build_library(exercise_, source, request.is_for_hopper ? options_for_hopper() : usual);
  if (built.failure && built.failure->kind != FindingKind::compile_error)
    throw Rejected{{*built.failure}};
  if (built.failure) judgement_.findings = {*built.failure};
  judgement_.library = built.path;
  judgement_.progress = built.failure ? Progress::compile_error : Progress::built;
}

fs::path Judge::course_library(const fs::path& file) const {
  return build_course_library(exercise_, file, judgement_.request.machine.architecture);
}

void Judge::check_sizes(Worker& worker, const std::vector<Size>& sizes) {
  std::vector<Job> jobs;
  jobs.reserve(sizes.size());
  for (const Size& size : sizes) jobs.push_back(make_job(recipe_, size, judgement_.request.seed));
  // The smallest input that fails is the easiest to think about.
  std::stable_sort(jobs.begin(), jobs.end(),
                   [](const Job& a, const Job& b) { return a.bytes() < b.bytes(); });
  worker.load();
  judgement_.sizes_passed = 0;
  for (const Job& job : jobs) {
    run_yours(worker, job, Checker(job, Coverage::whole, judgement_.request.seed));
    ++judgement_.sizes_passed;
  }
}

Sample Judge::run_yours(Worker& worker, const Job& job, const Checker& checker) {
  Sample sample;
  worker.in_context(job, [&] { sample = worker.run(job, checker, call_limit()); });
  return sample;
}

// Only a student who has passed is shown the fastest solution, so nobody else waits for it.
void Judge::time_fastest(const std::function<double(const fs::path&, std::size_t)>& microseconds) {
  const Request& request = judgement_.request;
  if (pace_of(exercise_, judgement_) != Pace::fast || request.is_course_file ||
      request.is_experiment)
    return;
  try {
    const fs::path library = course_library(exercise_.fastest());
    for (std::size_t i = 0; i < exercise_.timed.size(); ++i) {
      Timing& timing = judgement_.timings[i];
      timing.fastest = exercise_.fastest_rung.empty() ? timing.reference : microseconds(library, i);
    }
  } catch (const std::exception& error) {
    // The grade does not depend on it.
    judgement_.notes.push_back("The fastest solution could not be timed: " +
                               first_lines(error.what(), 1));
  } catch (const CannotSimulate& limit) {
    judgement_.notes.push_back("The fastest solution could not be timed: the simulator lacks " +
                               limit.thing);
  }
}

}  // namespace warplab
