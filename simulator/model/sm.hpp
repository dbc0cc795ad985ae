// One SM, instruction by instruction: the sampled warps take turns at its four schedulers.
#pragma once

#include <limits>
#include <span>

#include "simulator/model/fitted.hpp"
#include "simulator/model/stalls.hpp"
#include "simulator/model/workload.hpp"

namespace warplab::sim {

struct SmPlan {
  std::span<const SampledBlock> blocks;
  // With more blocks than there are in the sample, the sample repeats.
  std::size_t count = blocks.size();
  double most_instructions = std::numeric_limits<double>::infinity();
  bool stops_when_it_runs_dry = false;  // as soon as it has room for a block, and there is none
  bool counts_stalls = false;
};

struct SmRun {
  double cycles = 0;
  double instructions = 0;  // that the warps have come past, with any that a change left out
  double warp_cycles = 0;   // for which warps were resident
  double long_waits = 0;    // times that a warp stopped for a load from global memory
  Needs busy{};             // in cycles
  double l1_hit_rate = 0;
  std::vector<Stalls> stalls{};  // by the instruction that waits to be issued
};

SmRun run_sm(const Workload& work, const SmPlan& plan, const Fitted& fitted);

}  // namespace warplab::sim
