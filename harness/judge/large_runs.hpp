// Runs one library on the simulator at large sizes.
#pragma once

#include <filesystem>

#include "harness/course/manifest.hpp"
#include "harness/judge/judgement.hpp"
#include "harness/judge/worker.hpp"

namespace warplab {

// How many warp instructions one call may take.
struct Budget {
  std::uint64_t of_call = ~std::uint64_t{0};
  std::uint64_t of_block = ~std::uint64_t{0};  // with none of its warps ending
  std::uint64_t of_checks = 0;                 // see RunOptions

  // One block runs on one core, so a student waits for only a part of the budget there.
  static constexpr Budget of_student(std::uint64_t instructions) {
    return {instructions, instructions / 16};
  }

  RunOptions options(RunMode mode) const {
    return {.mode = mode,
            .budget = of_call,
            .budget_of_block = of_block,
            .budget_of_checks = of_checks};
  }

  // The budget ends a slow kernel long before this. It is for host code that never returns.
  Seconds call_limit() const;
};

// No exercise's budget is lower.
inline constexpr Budget kLeastBudget = Budget::of_student(3'000'000'000);

// Larger jobs take turns, so that a machine with many cores needs the memory for only one.
inline constexpr std::uint64_t kLargestJobBesideOthers = 1 << 30;

struct LargeRun {
  std::uint64_t instructions = 0;  // at least, if it is over the budget
  bool is_over_budget = false;
  sim::Profile profile{};
  std::vector<sim::Landmark> landmarks{};
  bool has_asked_for_sms = false;
  std::uint64_t budget_of_checks = 0;
  bool has_checked_every_block = false;
};

// What a library did is kept beside it, unless it was wrong. So an unchanged file is not run again.
class LargeRuns {
 public:
  LargeRuns(const Exercise& exercise, JobRecipe recipe, std::filesystem::path library,
            const Request& request);

  // Runs every block, and compares the whole output. At a timed size it also models the time.
  // Throws as a Worker does.
  LargeRun check(const Size& size, SizeKind kind, Budget budget) const;

  // From some blocks of each launch, with nothing checked. It can explain a time, but earns none.
  sim::Profile estimate(const Size& size) const;

  // The file beside the library for a result that depends on `inputs`, the tests and the simulator.
  std::filesystem::path file_for(const std::string& inputs) const;

 private:
  LargeRun recall_or_run(const Size& size, RunMode mode, Budget budget) const;
  LargeRun run(const Size& size, RunMode mode, Budget budget) const;

  std::string tests_;  // changes with whatever decides what is right
  JobRecipe recipe_;
  std::filesystem::path library_;
  std::uint64_t seed_;
  bool is_replay_;
  Sandbox sandbox_;
  sim::Card card_;
};

}  // namespace warplab
