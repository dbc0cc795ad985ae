// The calls that check one size.
#pragma once

#include <optional>

#include "harness/judge/outcomes.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

// Of the inputs of each first call, so that the lines that it reaches are the same in every run.
inline constexpr std::uint64_t kFirstCallSeed = 1;

// A size that lab.yaml does not list is small if its buffers take no more than this.
inline constexpr std::uint64_t kLargestSmallJob = 4 << 20;

// The second call has the same size and new values, from the run's seed. It catches code that
// remembers anything of the first. A timed size has one call, whose values come from the run's seed
// but whose shape, such as the lengths of its tasks, is the same for everyone.
struct SizeCalls {
  SizeCalls(const JobRecipe& recipe, const Size& size, SizeKind kind, std::uint64_t seed);

  Job first;
  std::optional<Job> second;
};

// On the simulator, a small size's second call runs the warps in the opposite order.
RunOptions options_of_second_call(RunOptions first);

// Makes the calls, and compares all that they write. Returns the run of the first call, or that of
// the call that the budget stopped. Throws as a Worker does.
DeviceRun check_calls(Worker& worker, const SizeCalls& calls, const RunOptions& options,
                      Seconds limit);

}  // namespace warplab
