// A call's launches, taken together.
#pragma once

#include "simulator/model/profile.hpp"

namespace warplab::sim {

struct CallTotals {
  explicit CallTotals(const Profile& profile);

  double microseconds;
  double host_microseconds;
  double host_calls;
  double commands;
  double launch_microseconds;
  double transfers;
  double transfer_microseconds;
  double overlap_microseconds;
  double threads = 0;
  double dram_bytes = 0;
  double dram_microseconds = 0;  // for which device memory is busy
  Counters all;
  std::vector<LineCounters> lines;  // those with the most time first
  std::vector<Saving> savings;      // one for each cause, with the line of its largest part
  LaunchProfile longest;            // which gives the call its shape
};

}  // namespace warplab::sim
