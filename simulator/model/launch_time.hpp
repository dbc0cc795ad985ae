// A launch's time: one SM runs instruction by instruction, and the rest of the grid is scaled to
// it.
#pragma once

#include "simulator/model/block_scheduler.hpp"
#include "simulator/model/sm.hpp"

namespace warplab::sim {

struct LaunchTime {
  double starting_ns = 0;  // before its first block
  double on_sms_ns = 0;
  double running_ns = 0;  // that, or longer if something that serves all SMs needs longer
  SmRun sm{};
  CardRun grid{};
  double samples_in_grid = 1;     // the grid's work, as a multiple of the sample's
  double achieved_occupancy = 0;  // the share of an SM's warp slots that are filled while it works

  double microseconds() const { return (starting_ns + running_ns) / 1e3; }
};

LaunchTime time_launch(const Workload& work, const Fitted& fitted = {});

}  // namespace warplab::sim
