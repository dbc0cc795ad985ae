// Finds a barrier inside a branch inside a loop. The threads that skip it end in time, which opens
// the barrier just as a legal early return does. What gives them away is that they kept looping.
#pragma once

#include "simulator/core/observer.hpp"

namespace warplab::sim {

class SkippedBarrierChecker final : public Observer {
 public:
  void on_block_start(Block& block) override;
  void on_segment(const Step& step) override;
  void on_barrier(const Block& block) override;
  void on_launch_end(std::vector<Finding>& findings) override;

 private:
  // The lanes that have come to the end of one loop since the last barrier.
  struct Laps {
    std::uint32_t first = 0;
    std::uint32_t latch = 0;
    Mask once = 0;
    Mask twice = 0;
  };

  void check(const Warp& warp, const Laps& laps);

  std::vector<std::vector<Laps>> warps_;
  std::optional<Finding> finding_;
};

}  // namespace warplab::sim
