// What the sampled warps do with each instruction, in all.
#pragma once

#include "simulator/model/workload.hpp"

namespace warplab::sim {

struct InstructionUse {
  double runs = 0;
  double divergent_lanes = 0;
  double tail_lanes = 0;

  // These are sums over its requests.
  Request::Space space = Request::Space::none;
  double requests = 0;
  double cycles = 0;
  double least_cycles = 0;
  double lines = 0;
  double sectors = 0;
  double bytes = 0;
  double of_table = 0;
  double of_stored = 0;
  std::uint64_t highest_line = 0;

  bool is_global() const {
    return space == Request::Space::global || space == Request::Space::past_l1;
  }
};

// By instruction.
std::vector<InstructionUse> usage_of(const Workload& work);

}  // namespace warplab::sim
