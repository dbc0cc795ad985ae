// The judge's stages on the simulator.
#include <fmt/format.h>

#include <algorithm>

#include "harness/compile/source_code.hpp"
#include "harness/course/installation.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/judge.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// So that no kernel that could earn a point is over it, the budget grows with the reference.
constexpr double kBudgetBeyondZero = 1.5;

constexpr std::size_t kPrintedLinesKept = 5;  // of correct code

// The simulator's own faults look the same as those of the host code that shares its process.
bool may_be_the_simulators(const Rejected& rejected) {
  return rejected.findings[0].kind == FindingKind::crash ||
         rejected.findings[0].kind == FindingKind::limit;
}

bool has_guessed_code(const Comparison& profiles) {
  return !std::ranges::all_of(profiles.yours.launches, &sim::LaunchProfile::is_from_machine_code) ||
         !std::ranges::all_of(profiles.reference.launches,
                              &sim::LaunchProfile::is_from_machine_code);
}

template <class Run>
auto run_course_code(const Size& size, const Run& run) {
  try {
    return run();
  } catch (const Rejected& rejected) {
    throw MachineFault("the course's own solution failed " + describe(rejected.findings[0]));
  } catch (const LacksMemory&) {
    throw MachineFault(
        fmt::format("this machine has too little memory free for {}", size.describe()));
  }
}

}  // namespace

LargeRuns Judge::course_runs(const std::filesystem::path& library) const {
  return {exercise_,
          recipe_,
          library,
          {.seed = judgement_.request.seed,
           .machine = judgement_.request.machine,
           .is_replay = judgement_.request.is_replay}};
}

void Judge::simulate(const std::function<void()>& check, const char* what_is_left_out) {
  if (judgement_.request.skips_simulator || !judgement_.model_doubt.empty()) return;
  if (!has_card()) return check();
  try {
    return check();
  } catch (const Rejected& rejected) {
    if (!may_be_the_simulators(rejected)) throw;
    judgement_.model_doubt = "on the simulator, " + describe(rejected.findings[0]);
  } catch (const CannotSimulate& limit) {
    judgement_.model_doubt = describe_unsupported(limit.thing);
  } catch (const std::exception& error) {
    judgement_.model_doubt = first_lines(error.what(), 1);
  }
  judgement_.skipped_race_check = true;
  judgement_.profiles.clear();
  judgement_.notes.push_back(fmt::format("Graded on the card alone, with {}: {}", what_is_left_out,
                                         judgement_.model_doubt));
}

// The simulator goes first: it names the line, and it keeps an endless kernel off the card.
void Judge::check_small_sizes() {
  simulate(
      [&] {
        Worker worker = start_yours(simulator_files(judgement_.request.machine.model));
        check_sizes(worker, exercise_.simulator_sizes);
        judgement_.output = first_lines(worker.output(), kPrintedLinesKept);
        for (const Finding& warning : worker.warnings())
          judgement_.notes.push_back(headline(warning, "warning") + " This costs no points.");
      },
      "no check for races");

  judgement_.progress = Progress::simulated;
}

std::vector<Judge::Timed> Judge::run_reference() const {
  const LargeRuns reference = course_runs(course_library(exercise_.reference()));
  std::vector<Timed> cases;
  for (const TimedCase& timed : exercise_.timed) {
    Size size = timed.size;
    std::uint64_t& first = size.values.front().second;
    while (first > 1 && !fits_in_memory(make_job(recipe_, size, 0))) first /= 2;
    cases.push_back(
        {size, run_course_code(size, [&] { return reference.profile(size, kNoBudget); })});
  }
  return cases;
}

void Judge::check_large_sizes() {
  simulate(
      [&] {
        const std::vector<Timed> cases = run_reference();
        std::uint64_t budget = kLeastBudget;
        for (std::size_t i = 0; i < cases.size(); ++i) {
          const double instructions = static_cast<double>(cases[i].reference.instructions);
          budget =
              std::max(budget, static_cast<std::uint64_t>(kBudgetBeyondZero *
                                                          exercise_.timed[i].zero * instructions));
        }
        const LargeRuns yours(exercise_, recipe_, judgement_.library, judgement_.request);
        for (const Size& size : exercise_.card_sizes) check_card_size(size, yours, budget);
        judgement_.profiles.clear();
        modelled_sizes_.clear();
        for (std::size_t i = 0; i < cases.size(); ++i) model_timed_case(i, cases[i], yours, budget);
      },
      "no check of the large sizes for races, and no explanation from the model");
}

void Judge::check_card_size(const Size& size, const LargeRuns& yours, std::uint64_t budget) {
  if (judgement_.is_over_budget) return;
  try {
    if (yours.check(size, budget).is_over_budget) return note_over_budget(size, budget);
    ++judgement_.sizes_passed;
  } catch (const LacksMemory&) {
    if (!has_card())
      judgement_.notes.push_back("Not run, for lack of memory: " + size.describe() + ".");
  }
}

void Judge::model_timed_case(std::size_t index, const Timed& timed, const LargeRuns& yours,
                             std::uint64_t budget) {
  const Size& size = timed.size;
  const TimedCase& limits = exercise_.timed[index];
  if (size.values != limits.size.values && !has_card()) {
    judgement_.notes.push_back(
        fmt::format("For lack of memory, it was timed with {} instead of {}.", size.describe(),
                    limits.size.describe()));
  }
  Comparison profiles{.reference = timed.reference.profile};
  try {
    if (!judgement_.is_over_budget) {
      LargeRun run = yours.profile(size, budget);
      profiles.yours = std::move(run.profile);
      if (run.is_over_budget) {
        note_over_budget(size, budget);
        profiles.yours = yours.estimate(size);
        // An estimate can miss the one block that is to blame.
        profiles.yours.microseconds =
            std::max(profiles.yours.microseconds, limits.zero * profiles.reference.microseconds);
      }
    } else {
      profiles.yours = yours.estimate(size);
    }
  } catch (const LacksMemory&) {
    throw MachineFault(
        fmt::format("this machine has too little memory free for what the code allocates with {}",
                    size.describe()));
  }
  profiles.naive = run_course_code(
      size, [&] { return course_runs(course_library(exercise_.naive())).estimate(size); });
  profiles.reference.sketch = profiles.naive.sketch = {};  // only yours is drawn
  judgement_.profiles.push_back(std::move(profiles));
  modelled_sizes_.push_back(size);
}

void Judge::note_over_budget(const Size& size, std::uint64_t budget) {
  judgement_.is_over_budget = true;
  if (has_card()) {
    judgement_.skipped_race_check = true;
    return judgement_.notes.push_back(fmt::format(
        "With {} it is too slow to simulate, so from this size on it is not checked for races.",
        size.describe()));
  }
  judgement_.notes.push_back(fmt::format(
      "With {} it is too slow to simulate: it did not finish within {:.1f} billion warp "
      "instructions, or one "
      "block took a sixteenth of them. So it earns no speed points, its output from this size on "
      "is not checked, and its times are estimates.",
      size.describe(), static_cast<double>(budget) / 1e9));
}

void Judge::model_speed() {
  judgement_.basis = Basis::modelled;
  // The sizes of an earlier process's profiles are not in the judgement.
  if (modelled_sizes_.empty()) {
    for (const Timed& timed : run_reference()) modelled_sizes_.push_back(timed.size);
  }
  for (std::size_t i = 0; i < exercise_.timed.size(); ++i) {
    const Comparison& profiles = judgement_.profiles.at(i);
    const double ratio = profiles.yours.microseconds / profiles.reference.microseconds;
    // Much of the two times' errors is common to both, and cancels in their ratio.
    const double factor = 1 + std::max(profiles.yours.error(), profiles.reference.error()) / 2;
    judgement_.timings.push_back({modelled_sizes_[i].describe(),
                                  profiles.yours.microseconds,
                                  profiles.reference.microseconds,
                                  profiles.naive.microseconds,
                                  {ratio, ratio / factor, ratio * factor}});
  }
  if (std::ranges::any_of(judgement_.profiles, has_guessed_code)) {
    judgement_.notes.push_back(installation().nvdisasm.empty()
                                   ? "nvdisasm is missing, so the model guessed the machine code, "
                                     "and is less exact. `grader doctor` says how to get it."
                                   : "nvdisasm could not list the machine code, so the model "
                                     "guessed it, and is less exact.");
  }
  if (mentions(judgement_.source, "cudaMalloc")) {
    judgement_.notes.emplace_back(
        "The model leaves out the time of cudaMalloc. A GPU counts it, and may find this slow.");
  }
  time_fastest([&](const std::filesystem::path& library, std::size_t i) {
    const LargeRuns fastest = course_runs(library);
    const Size& size = modelled_sizes_[i];
    return run_course_code(size, [&] { return fastest.profile(size, kNoBudget); })
        .profile.microseconds;
  });
}

void Judge::prepare_comparisons() const {
  const std::vector<Timed> cases = run_reference();
  const LargeRuns naive = course_runs(course_library(exercise_.naive()));
  const LargeRuns fastest = course_runs(course_library(exercise_.fastest()));
  for (const Timed& timed : cases) {
    run_course_code(timed.size, [&] {
      naive.estimate(timed.size);
      if (!has_card()) fastest.profile(timed.size, kNoBudget);
    });
  }
}

}  // namespace warplab
