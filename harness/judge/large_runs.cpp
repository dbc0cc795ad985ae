#include "harness/judge/large_runs.hpp"

#include <fmt/format.h>

#include "harness/compile/course_library.hpp"
#include "harness/compile/disassembly.hpp"
#include "harness/compile/lab_code.hpp"
#include "harness/course/installation.hpp"
#include "harness/finding/wording.hpp"
#include "harness/judge/size_calls.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/worker/messages.hpp"

namespace warplab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LargeRun, instructions, is_over_budget, profile, landmarks,
                                   has_asked_for_sms, budget_of_checks, has_checked_every_block)

namespace {

constexpr Seconds kLeastCallLimit{600};
constexpr Seconds kMostCallLimit{7200};
constexpr double kLeastInstructionsPerSecond = 20e6;

constexpr Budget kBudgetOfEstimate = Budget::of_student(1'000'000'000);

}  // namespace

Seconds Budget::call_limit() const {
  return std::clamp(Seconds{static_cast<double>(of_call) / kLeastInstructionsPerSecond},
                    kLeastCallLimit, kMostCallLimit);
}

LargeRuns::LargeRuns(const Exercise& exercise, JobRecipe recipe, fs::path library,
                     const Request& request)
    : tests_(digest_of_tests(exercise) + (exercise.function && !is_handed_out(exercise)
                                              ? read_file(exercise.reference())
                                              : "")),
      recipe_(std::move(recipe)),
      library_(std::move(library)),
      seed_(request.seed),
      is_replay_(request.is_replay),
      sandbox_(request.sandbox),
      card_(request.machine.model) {}

LargeRun LargeRuns::check(const Size& size, SizeKind kind, Budget budget) const {
  return recall_or_run(size, kind == SizeKind::timed ? RunMode::timed : RunMode::large, budget);
}

sim::Profile LargeRuns::estimate(const Size& size) const {
  try {
    return recall_or_run(size, RunMode::estimated, kBudgetOfEstimate).profile;
  } catch (const Rejected&) {
    return {};  // what the other blocks did not compute may have led its host code astray
  }
}

fs::path LargeRuns::file_for(const std::string& inputs) const {
  // The grader holds the judge, and the other two the simulator.
  std::string tools = tests_ + sim::format_card(card_) + installation().nvdisasm.string();
  for (const fs::path& file :
       {installation().grader(), simulator_files().runtime, simulator_files().plugin})
    tools += fmt::format(" {}", fs::last_write_time(file).time_since_epoch().count());
  return fmt::format("{}.{:016x}.run", library_.string(), fingerprint(inputs + tools));
}

LargeRun LargeRuns::recall_or_run(const Size& size, RunMode mode, Budget budget) const {
  const std::string inputs = fmt::format("{} {}", size.describe(), static_cast<int>(mode));
  const fs::path for_any_seed = file_for(inputs);
  const fs::path kept =
      is_replay_ ? file_for(fmt::format("{} seed {}", inputs, seed_)) : for_any_seed;
  if (fs::exists(kept)) {
    LargeRun earlier = nlohmann::json::from_cbor(read_file(kept));
    if ((!earlier.is_over_budget || earlier.instructions > budget.of_call) &&
        (earlier.has_checked_every_block || earlier.budget_of_checks >= budget.of_checks))
      return earlier;
  }
  LargeRun fresh = run(size, mode, budget);
  std::string bytes;
  nlohmann::json::to_cbor(fresh, bytes);
  write_file(kept, bytes);
  if (!fs::exists(for_any_seed)) write_file(for_any_seed, bytes);
  return fresh;
}

LargeRun LargeRuns::run(const Size& size, RunMode mode, Budget budget) const {
  const bool is_timed = mode != RunMode::large;
  const SizeCalls calls(recipe_, size, is_timed ? SizeKind::timed : SizeKind::large, seed_);
  std::optional<FileLock> turn;
  if (calls.first.bytes() > kLargestJobBesideOthers)
    turn.emplace("/tmp/warplab-memory", FileLock::Need::optional);

  if (is_timed) list_machine_code(library_, sandbox_);
  DeviceFiles files = simulator_files(card_, calls.first);
  // To undo a launch, the simulator keeps a copy of what it overwrites.
  if (budget.of_checks > 0) files.job_bytes *= 2;
  Worker worker(files, library_, sandbox_);
  worker.load();
  RunOptions options = budget.options(mode);
  options.records_coverage = mode != RunMode::estimated;
  DeviceRun done;
  try {
    done = mode == RunMode::estimated ? worker.call(calls.first, options, budget.call_limit())
                                      : check_calls(worker, calls, options, budget.call_limit());
  } catch (const Rejected& rejected) {
    // The simulator shares the process, and at this size may have taken the time or the memory.
    if (rejected.is_timeout || rejected.findings[0].kind == FindingKind::limit)
      throw MachineFault("on the simulator, " + describe(rejected.findings[0]));
    throw;
  }
  const bool is_over_budget = done.stop == Stop::budget;
  return {is_over_budget ? budget.of_call + 1 : done.instructions,
          is_over_budget,
          std::move(done.profile),
          std::move(done.landmarks),
          done.has_asked_for_sms,
          budget.of_checks,
          !is_over_budget && done.has_checked_every_block};
}

}  // namespace warplab
