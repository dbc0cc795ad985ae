#pragma once

#include "simulator/cost/profiler.hpp"
#include "simulator/cost/sketch.hpp"

namespace warplab::sim {

// Follows block 0 of a launch that the profiler also observes.
class Sketcher final : public Observer {
 public:
  explicit Sketcher(const Profiler& profiler) : profiler_(profiler) {}

  void on_launch(const Launch& launch) override;
  void on_block_start(Block& block) override;
  void on_segment(const Step& step) override;
  void on_access(const Access& access) override;

  // Once the profiler has seen the launch end.
  Sketch finish(const Launch& launch);

 private:
  const Profiler& profiler_;
  Sketch sketch_;
  std::vector<const Warp*> followed_;
  std::pair<int, unsigned> worst_global_;       // wasted bytes, then sectors
  std::pair<unsigned, unsigned> worst_shared_;  // conflicts, then lanes
};

}  // namespace warplab::sim
