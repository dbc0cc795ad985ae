// Runs one library on the simulator at a card's sizes.
#pragma once

#include <filesystem>
#include <optional>

#include "harness/course/manifest.hpp"
#include "harness/judge/judgement.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

inline constexpr std::uint64_t kNoBudget = ~std::uint64_t{0};

struct LargeRun {
  std::uint64_t instructions = 0;  // at least, if it is over the budget
  bool is_over_budget = false;
  sim::Profile profile{};
};

// The job, or what the code allocates beside it, does not fit in this machine's memory.
struct LacksMemory {};

// A kernel that takes more instructions at one size is slow.
inline constexpr std::uint64_t kLeastBudget = 3'000'000'000;

// A timed job's shape, such as the lengths of its tasks, is the same for everyone. Its data is not.
Job make_timed_job(const JobRecipe& recipe, const Size& size, std::uint64_t seed);

// Whether this machine has the memory to simulate a job.
bool fits_in_memory(const Job& job);

// What a library did is kept beside it, unless it was wrong. So an unchanged file is not run again.
class LargeRuns {
 public:
  LargeRuns(const Exercise& exercise, JobRecipe recipe, std::filesystem::path library,
            const Request& request);

  // These two run every block, and check the output. The second also counts, and models the time.
  // They throw as a Worker does, or LacksMemory.
  LargeRun check(const Size& size, std::uint64_t budget) const;
  LargeRun profile(const Size& size, std::uint64_t budget) const;

  // From some blocks of each launch, with nothing checked. It can explain a time, but earns none.
  sim::Profile estimate(const Size& size) const;

 private:
  LargeRun recall_or_run(const Size& size, const RunOptions& options) const;
  LargeRun run(const Size& size, RunOptions options) const;

  std::filesystem::path tests_;
  JobRecipe recipe_;
  std::filesystem::path library_;
  std::uint64_t seed_;
  bool is_replay_;
  Sandbox sandbox_;
  sim::Card card_;
};

}  // namespace warplab
