// The costs of all of a launch's blocks, in bounded memory, and the time that follows from them.
#pragma once

#include "simulator/model/memory_cost.hpp"

namespace warplab::sim {

// A grid of up to 65,536 blocks is played block by block. A larger one is cut into a stretch for
// each played wave, and each stretch keeps its blocks' sum and its slowest block.
class GridCost {
 public:
  // Only `running` of the grid's blocks will be added, and they stand for the rest.
  GridCost(std::uint64_t blocks, std::uint64_t running);

  void add(const BlockCost& cost);

  // The result does not depend on how the blocks were divided between the two.
  void add(const GridCost& other);

  std::uint64_t count() const { return count_; }
  BlockCost sum() const;

  struct Timing {
    CardRun run;
    double idle_warp_share = 0;
    double longest_block = 0;  // as a multiple of the mean
  };

  Timing play(const Card& card, const Slots& slots, const MemoryCost& memory);

 private:
  struct Stretch {
    BlockCost sum{};
    std::uint64_t count = 0;
    BlockCost slowest{};
    double slowest_alone = 0;

    void offer(const BlockCost& cost, double alone);
  };

  CardRun play_stretches(const Card& card, const Slots& slots, const MemoryCost& memory) const;

  std::uint64_t blocks_;
  std::uint64_t count_ = 0;

  bool keeps_each_;
  std::vector<BlockCost> each_;
  std::array<Stretch, kPlayedWaves> stretches_{};
};

}  // namespace warplab::sim
