// Tries each cause of slowness: takes it away, and models the launch again.
#pragma once

#include "simulator/engine/crew.hpp"
#include "simulator/model/cause.hpp"
#include "simulator/model/launch_time.hpp"
#include "simulator/model/usage.hpp"

namespace warplab::sim {

using Blame = std::vector<std::pair<std::uint32_t, double>>;  // instructions, each with a weight

// A copy of a launch's workload, for one cause to change.
struct Trial {
  Workload work;
  const std::vector<InstructionUse>& usage;
  const LaunchTime& before;
  Blame blame{};
  bool blames_launch = false;  // its shape
  bool fills_gpu = false;      // the work is cut up so that every SM is full until the end

  // Changes each instruction that runs and for which weigh(instruction, use) is above 0.
  template <class Weigh, class Change>
  void change(const Weigh& weigh, const Change& change) {
    for (std::uint32_t i = 0; i < work.code.size(); ++i) {
      const double weight = usage[i].runs > 0 ? weigh(work.code[i], usage[i]) : 0;
      if (weight <= 0) continue;
      blame.emplace_back(i, weight);
      change(work.code[i], usage[i]);
    }
  }

  template <class Measure>
  double total(const Measure& measure) const {
    double sum = 0;
    for (std::size_t i = 0; i < work.code.size(); ++i) sum += measure(work.code[i], usage[i]);
    return sum;
  }

  // The cycles for which warps wait to issue the instruction, which must be of `work`.
  const Stalls& stalls_at(const TimedInstruction& instruction) const {
    return before.sm.stalls[&instruction - work.code.data()];
  }

  double sampled_warps() const {
    return static_cast<double>(work.sample->size() * work.warps_per_block);
  }
};

struct TrialResult {
  Cause cause;
  double saved_ns = 0;
  Blame blame{};
};

// Those that save something, as rank_causes() orders them.
std::vector<TrialResult> try_causes(const Workload& work, const std::vector<InstructionUse>& usage,
                                    const LaunchTime& time, Crew& crew, unsigned cores);

}  // namespace warplab::sim
