// From what the caches let through to what a block's global accesses cost.
#pragma once

#include "simulator/model/card_model.hpp"
#include "simulator/model/code_cost.hpp"
#include "simulator/model/l1_cache.hpp"
#include "simulator/model/l2_cache.hpp"

namespace warplab::sim {

// For how long a cycle of the card's figures for L2 takes up one SM's part of it.
double l2_cycle_ns(const Launch& launch);

// Of one operation, to global memory.
struct Requests {
  std::uint64_t all = 0;
  std::uint64_t starting_a_group = 0;
};

// Each block pays the launch's average for each sector that it asks for, and for each wait.
struct MemoryCost {
  // `asked`, `requests` and `traffic` are of the same blocks. The requests are by operation.
  MemoryCost(const Launch& launch, const CodeCost& code, const GlobalUse& asked,
             const std::vector<Requests>& requests, const L1Traffic& l1,
             const MemoryTraffic& traffic);
  MemoryCost() = default;

  BlockCost charge(BlockCost block) const;

  double l1_hit_rate = 0;  // of the sectors that are loaded
  double l2_hit_rate = 0;  // of those that miss L1
  double wait_ns = 0;      // for a group of loads
  double barrier_ns = 0;   // more at a barrier after it, for the slowest warp's
  double stalling = 1;     // the share of the waits at which a warp does have to stop
  Needs of_loaded_sector{};
  Needs of_stored_sector{};
};

}  // namespace warplab::sim
