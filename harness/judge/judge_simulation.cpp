// The judge's stages on the simulator.
#include <fmt/format.h>

#include <algorithm>

#include "harness/compile/disassembly.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/judge.hpp"
#include "harness/judge/program_runs.hpp"
#include "harness/judge/size_calls.hpp"
#include "harness/judge/size_search.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// The budget is this far above both the slowest kernel that could earn a point for speed, and the
// lesson's own slow solution.
constexpr double kBudgetMargin = 1.5;

// A patient run's budget, as a multiple of a student's own.
constexpr std::uint64_t kPatience = 10;

// For so many warp instructions, checking every block adds a second or two to a student's wait.
constexpr std::uint64_t kStudentsBudgetOfChecks = 1'000'000'000;

constexpr std::size_t kPrintedLinesKept = 5;  // of correct code

template <class Run>
auto run_course_code(const Run& run) {
  try {
    return run();
  } catch (const Rejected& rejected) {
    throw MachineFault("the course's own solution failed " + describe(rejected.findings[0]));
  } catch (const CannotSimulate& limit) {
    throw MachineFault("the simulator lacks " + limit.thing +
                       ", which the course's own solution uses");
  }
}

Rejected after_other_sizes(Rejected mistake) {
  mistake.findings[0].message +=
      " This shows only after calls with other sizes, so `grader run` will not show it. Look for "
      "something that is kept between calls, such as a static variable.";
  return mistake;
}

std::string describe_overrun(const Size& size, Budget budget) {
  return fmt::format("with {} it did not finish within {:.1f} billion warp instructions{}",
                     size.describe(), static_cast<double>(budget.of_call) / 1e9,
                     budget.of_block == budget.of_call
                         ? ""
                         : fmt::format(", or {:.1f} billion in one block",
                                       static_cast<double>(budget.of_block) / 1e9));
}

}  // namespace

LargeRuns Judge::course_runs(const std::filesystem::path& file) const {
  return {exercise_,
          recipe_,
          course_library(file),
          {.seed = judgement_.request.seed,
           .machine = judgement_.request.machine,
           .is_replay = judgement_.request.is_replay}};
}

LargeRun Judge::model_course_file(const std::filesystem::path& file, const Size& size) const {
  return run_course_code([&] { return course_runs(file).check(size, SizeKind::timed, {}); });
}

sim::Profile Judge::estimate_naive(const Size& size) const {
  if (exercise_.naive_rung.empty()) return {};
  return run_course_code([&] { return course_runs(exercise_.naive()).estimate(size); });
}

// The simulator goes first: it names the line, and it keeps an endless kernel off the card.
void Judge::check_small_sizes() { simulate_pending(SizeKind::small); }

void Judge::check_large_sizes() {
  const auto is_pending = [](const SizeResult& size) {
    return size.simulator.outcome == Outcome::pending;
  };
  if (std::ranges::none_of(judgement_.sizes, is_pending)) return;
  listing_ = std::async(std::launch::async, list_machine_code, judgement_.library,
                        judgement_.request.sandbox);
  simulate_pending();
  if (listing_.valid()) listing_.get();
  if (judgement_.is_wrong() || first_simulator_failure(judgement_.sizes) != nullptr) return;

  if (!judgement_.request.wants_only_times) {
    const FurtherSizes further = find_further_sizes(exercise_, recipe_, judgement_, covered_);
    add_sizes(further.sizes);
    check_pending(&SizeResult::simulator, [&](const SizeResult& size) {
      std::optional<Worker> worker;
      const Attempt attempt =
          size.kind == SizeKind::small ? simulate_small(size.size, worker) : simulate_large(size);
      if (attempt.outcome == Outcome::right && further.mistake &&
          further.mistake->findings[0].size == size.size.describe())
        throw after_other_sizes(*further.mistake);
      return attempt;
    });
    if (judgement_.is_wrong()) return;
    covered_.add(covered_when_timed_.landmarks);
    std::ranges::copy(covered_.describe_gaps(), std::back_inserter(judgement_.notes));
  }
  compare_profiles();
}

void Judge::simulate_pending(std::optional<SizeKind> only) {
  // The listed small sizes share a process, as the calls of a real program do.
  std::optional<Worker> worker;
  const SizeCheck check = [&](const SizeResult& size) {
    if (size.kind != SizeKind::small) return simulate_large(size);
    try {
      return simulate_small(size.size, worker);
    } catch (...) {
      worker.reset();  // it reports each mistake only once
      throw;
    }
  };
  check_pending(&SizeResult::simulator, check, only);
}

Attempt Judge::simulate_small(const Size& size, std::optional<Worker>& worker) {
  const Request& request = judgement_.request;
  const SizeCalls calls(recipe_, size, SizeKind::small, request.seed);
  if (!worker) {
    worker.emplace(simulator_files(request.machine.model, calls.first), judgement_.library,
                   request.sandbox);
    worker->load();
  }
  const DeviceRun run = check_calls(
      *worker, calls, {.records_coverage = !covered_.is_complete() || covered_.landmarks.empty()},
      call_limit());
  covered_.add(run.landmarks);
  covered_.has_asked_for_sms |= run.has_asked_for_sms;
  if (!judgement_.is_wrong()) judgement_.output = first_lines(worker->output(), kPrintedLinesKept);
  for (const Finding& warning : worker->warnings()) {
    const std::string note = headline(warning, "warning") + " This costs no points.";
    if (std::ranges::count(judgement_.notes, note) == 0) judgement_.notes.push_back(note);
  }
  return {Outcome::right};
}

Attempt Judge::simulate_large(const SizeResult& size) {
  const Budget budget = budget_for(size.size);
  if (size.kind == SizeKind::timed && listing_.valid()) listing_.get();
  const LargeRun run = your_runs().check(size.size, size.kind, budget);
  if (run.is_over_budget) return {Outcome::over_budget, describe_overrun(size.size, budget)};
  (size.kind == SizeKind::timed ? covered_when_timed_ : covered_).add(run.landmarks);
  covered_.has_asked_for_sms |= run.has_asked_for_sms;
  return {.outcome = Outcome::right, .has_checked_every_block = run.has_checked_every_block};
}

Budget Judge::budget_for(const Size& size) const {
  const auto bytes_of = [&](const Size& any) {
    return static_cast<double>(make_job(recipe_, any, kFirstCallSeed).bytes());
  };
  auto instructions = static_cast<double>(kLeastBudget.of_call);
  double timed_bytes = 1;
  for (const TimedCase& timed : exercise_.timed) {
    const auto of_reference =
        static_cast<double>(model_course_file(exercise_.reference(), timed.size).instructions);
    double of_naive = 0;
    for (const sim::LaunchProfile& launch : estimate_naive(timed.size).launches)
      of_naive += launch.counters.ptx_instructions;
    instructions =
        std::max(instructions, kBudgetMargin * std::max(timed.zero * of_reference, of_naive));
    timed_bytes = std::max(timed_bytes, bytes_of(timed.size));
  }
  const auto of_call =
      static_cast<std::uint64_t>(instructions * std::max(1.0, bytes_of(size) / timed_bytes));
  const Request& request = judgement_.request;
  Budget budget = request.is_patient ? Budget{kPatience * of_call, kPatience * of_call}
                                     : Budget::of_student(of_call);
  if (request.is_patient || request.checks_every_block) {
    budget.of_checks = ~std::uint64_t{0};
  } else if (!request.wants_only_times && bytes_of(size) <= kLargestJobBesideOthers) {
    budget.of_checks = kStudentsBudgetOfChecks;
  }
  return budget;
}

void Judge::compare_profiles() {
  std::vector<Comparison> all(exercise_.timed.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const TimedCase& timed = exercise_.timed[i];
    Comparison& profiles = all[i];
    profiles.reference = model_course_file(exercise_.reference(), timed.size).profile;
    if (result_of(timed).simulator.outcome == Outcome::right) {
      profiles.yours = your_runs().check(timed.size, SizeKind::timed, {}).profile;
    } else {
      profiles.yours = your_runs().estimate(timed.size);
      // An estimate can miss the one block that is to blame.
      profiles.yours.microseconds =
          std::max(profiles.yours.microseconds, timed.zero * profiles.reference.microseconds);
    }
    profiles.naive = estimate_naive(timed.size);
    if (!profiles.yours.is_modelled() || !profiles.reference.is_modelled()) {
      if (has_card())
        judgement_.notes.push_back("The time is not explained: " + why_no_machine_code());
      return;
    }
    profiles.reference.sketch = profiles.naive.sketch = {};  // only yours is drawn
  }
  judgement_.profiles = std::move(all);
}

void Judge::model_speed() {
  if (judgement_.profiles.empty())
    throw MachineFault("its speed is not graded, because " + why_no_machine_code());
  judgement_.basis = Basis::modelled;
  for (std::size_t i = 0; i < exercise_.timed.size(); ++i) {
    const TimedCase& timed = exercise_.timed[i];
    const Comparison& profiles = judgement_.profiles.at(i);
    const double ratio = profiles.yours.microseconds / profiles.reference.microseconds;
    // Much of the two times' errors is common to both, and cancels in their ratio.
    const double factor = 1 + std::max(profiles.yours.error(), profiles.reference.error()) / 2;
    judgement_.timings.push_back(
        {.size = timed.size.describe(),
         .yours = profiles.yours.microseconds,
         .reference = profiles.reference.microseconds,
         .naive = profiles.naive.microseconds,
         .ratio = {ratio, ratio / factor, ratio * factor},
         .is_estimate = result_of(timed).simulator.outcome != Outcome::right});
  }
  time_fastest([&](const Size& size) {
    return (exercise_.program ? profile_of_course_file(exercise_, exercise_.fastest(), size,
                                                       judgement_.request.machine.model)
                              : model_course_file(exercise_.fastest(), size).profile)
        .microseconds;
  });
}

void Judge::prepare_comparisons() const {
  if (exercise_.program) return;
  for (const TimedCase& timed : exercise_.timed) {
    model_course_file(exercise_.reference(), timed.size);
    estimate_naive(timed.size);
    if (!has_card()) model_course_file(exercise_.fastest(), timed.size);
  }
}

}  // namespace warplab
