#include "harness/judge/large_runs.hpp"

#include <fmt/format.h>

#include "harness/compile/disassembly.hpp"
#include "harness/course/installation.hpp"
#include "harness/sandbox/limits.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/file_lock.hpp"
#include "harness/support/files.hpp"
#include "harness/support/free_memory.hpp"
#include "harness/support/text.hpp"
#include "simulator/model/profile_json.hpp"

namespace warplab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LargeRun, instructions, is_over_budget, profile)

namespace {

// The budget ends a slow kernel long before this. It is for host code that never returns.
constexpr Seconds kLargeCallLimit{600};

constexpr std::uint64_t kInstructionsOfEstimate = 1'000'000'000;

constexpr std::uint64_t kTimedShapeSeed = 1;

// For the simulator itself, and its notes on the blocks that it checks.
constexpr std::uint64_t kSimulatorBytes = 192 << 20;

// Larger jobs take turns, so that a machine with many cores needs the memory for only one.
constexpr std::uint64_t kLargestJobBesideOthers = 1 << 30;

std::uint64_t memory_for_buffers() {
  const std::uint64_t usable = std::min(free_memory_bytes(), kSandboxMemoryBytes);
  return usable - std::min(usable, kSimulatorBytes);
}

}  // namespace

Job make_timed_job(const JobRecipe& recipe, const Size& size, std::uint64_t seed) {
  return make_job(recipe, size, kTimedShapeSeed, seed);
}

bool fits_in_memory(const Job& job) { return job.bytes() <= memory_for_buffers(); }

LargeRuns::LargeRuns(const Exercise& exercise, JobRecipe recipe, fs::path library,
                     const Request& request)
    : tests_(installation().judge(exercise.lab)),
      recipe_(std::move(recipe)),
      library_(std::move(library)),
      seed_(request.seed),
      is_replay_(request.is_replay),
      sandbox_(request.sandbox),
      card_(request.machine.model) {}

LargeRun LargeRuns::check(const Size& size, std::uint64_t budget) const {
  return recall_or_run(size, {RunMode::large, budget});
}

LargeRun LargeRuns::profile(const Size& size, std::uint64_t budget) const {
  return recall_or_run(size, {RunMode::timed, budget});
}

sim::Profile LargeRuns::estimate(const Size& size) const {
  try {
    return recall_or_run(size, {RunMode::estimated, kInstructionsOfEstimate}).profile;
  } catch (const Rejected&) {
    return {};  // what the other blocks did not compute may have led its host code astray
  }
}

LargeRun LargeRuns::recall_or_run(const Size& size, const RunOptions& options) const {
  // The tests hold the job and the judge, and the other two the simulator.
  std::string inputs = fmt::format("{} {}", size.describe(), static_cast<int>(options.mode));
  for (const fs::path& file : {tests_, simulator_files().runtime, simulator_files().plugin})
    inputs += fmt::format(" {}", fs::last_write_time(file).time_since_epoch().count());
  inputs += sim::format_card(card_) + installation().nvdisasm.string();
  const auto file_for = [&](const std::string& seed) -> fs::path {
    return fmt::format("{}.{:016x}.run", library_.string(), fingerprint(inputs + seed));
  };
  const fs::path for_any_seed = file_for("");
  const fs::path kept = is_replay_ ? file_for(fmt::format(" seed {}", seed_)) : for_any_seed;
  if (fs::exists(kept)) {
    LargeRun earlier = nlohmann::json::from_cbor(read_file(kept));
    const bool had_smaller_budget =
        earlier.is_over_budget && earlier.instructions <= options.budget;
    earlier.is_over_budget = earlier.instructions > options.budget;
    if (!had_smaller_budget) return earlier;
  }
  LargeRun fresh = run(size, options);
  std::string bytes;
  nlohmann::json::to_cbor(fresh, bytes);
  write_file(kept, bytes);
  if (!fs::exists(for_any_seed)) write_file(for_any_seed, bytes);
  return fresh;
}

LargeRun LargeRuns::run(const Size& size, RunOptions options) const {
  const bool is_timed = options.mode != RunMode::large;
  const Job job = is_timed ? make_timed_job(recipe_, size, seed_) : make_job(recipe_, size, seed_);
  std::optional<FileLock> turn;
  if (job.bytes() > kLargestJobBesideOthers) turn.emplace("/tmp/warplab-memory");
  options.memory_bytes = memory_for_buffers();
  if (job.bytes() > options.memory_bytes) throw LacksMemory{};

  if (is_timed) list_machine_code(library_, sandbox_);
  Worker worker(simulator_files(card_), library_, sandbox_);
  worker.load();
  DeviceRun done;
  try {
    worker.in_context(job, [&] {
      done = worker.call(job, options, kLargeCallLimit);
      if (done.stop == Stop::none && options.mode != RunMode::estimated)
        worker.check(Checker(job, is_timed ? Coverage::many_spots : Coverage::whole, seed_));
    });
  } catch (const Rejected& rejected) {
    // Memory that is nothing to a card comes from the host here.
    if (rejected.findings[0].kind == FindingKind::limit) throw LacksMemory{};
    if (!rejected.is_timeout) throw;
    throw MachineFault(fmt::format("with {}, the simulator was still at work after {:.0f} s",
                                   size.describe(), kLargeCallLimit.count()));
  }
  if (done.stop == Stop::memory) throw LacksMemory{};
  if (done.stop == Stop::budget) return {options.budget + 1, true, std::move(done.profile)};
  return {done.instructions, false, std::move(done.profile)};
}

}  // namespace warplab
