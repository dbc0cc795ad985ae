#include "harness/judge/size_calls.hpp"

namespace warplab {
namespace {

// A second call at a larger size would make the student wait for little gain.
constexpr std::uint64_t kLargestRepeatedJob = 64 << 20;

DeviceRun check_call(Worker& worker, const Job& job, const RunOptions& options, Seconds limit) {
  DeviceRun run;
  worker.in_context(job, [&] {
    run = worker.call(job, options, limit);
    if (run.stop == Stop::none) worker.check(Checker(job, Compared::whole, kFirstCallSeed));
  });
  return run;
}

}  // namespace

SizeCalls::SizeCalls(const JobRecipe& recipe, const Size& size, SizeKind kind, std::uint64_t seed)
    : first(make_job(recipe, size, kFirstCallSeed, kind == SizeKind::timed ? seed : 0)) {
  if (kind != SizeKind::timed && first.bytes() <= kLargestRepeatedJob)
    second = make_job(recipe, size, scramble(~seed));
}

RunOptions options_of_second_call(RunOptions first) {
  first.is_in_opposite_order = first.mode == RunMode::small;
  first.records_coverage = false;
  return first;
}

DeviceRun check_calls(Worker& worker, const SizeCalls& calls, const RunOptions& options,
                      Seconds limit) {
  DeviceRun first = check_call(worker, calls.first, options, limit);
  if (first.stop != Stop::none || !calls.second) return first;
  try {
    DeviceRun second = check_call(worker, *calls.second, options_of_second_call(options), limit);
    first.has_checked_every_block &= second.has_checked_every_block;
    return second.stop != Stop::none ? std::move(second) : std::move(first);
  } catch (Rejected& rejected) {
    for (Finding& finding : rejected.findings) finding.is_of_second_call = true;
    throw;
  }
}

}  // namespace warplab
