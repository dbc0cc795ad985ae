// What a launch, or a whole call, cost.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "simulator/card/card.hpp"
#include "simulator/model/counters.hpp"
#include "simulator/model/sketch.hpp"
#include "simulator/model/stalls.hpp"
#include "simulator/model/timeline.hpp"
#include "simulator/model/units.hpp"

namespace warplab::sim {

struct LineCounters {
  std::string file{};
  int line = 0;
  Counters counters{};
  double microseconds = 0;  // its share of the launch's time
  Stalls stalls{};          // before its instructions

  void add(const LineCounters& other) {
    counters.add(other.counters);
    microseconds += other.microseconds;
    stalls.add(other.stalls);
  }
};

// What a launch would gain without one cause of slowness.
struct Saving {
  std::string cause{};
  std::string file{};
  int line = 0;  // where the cause is worst; 0 if the launch's shape is to blame
  double microseconds = 0;
};

// In modelled microseconds from the launch's start.
struct BlockTimes {
  double index = 0;
  double start = 0;
  std::vector<double> warp_ends{};
  double idle = 0;  // how long its warps' slots stood empty, on average
};

// Of the launch's time, for each unit.
struct BusyShares {
  std::array<double, kUnits> shares{};
};

struct LaunchProfile {
  std::string kernel{};
  unsigned count = 1;  // of the launches that add() has joined in it
  double blocks = 0;
  double block_threads = 0;
  double resident_blocks = 0;      // that the card could hold
  unsigned registers = 0;          // of each thread
  std::uint64_t shared_bytes = 0;  // of each block
  Counters counters{};
  std::vector<LineCounters> lines{};
  std::vector<BlockTimes> first_blocks{};

  double microseconds = 0;         // with the launch itself. Modelled, as are the rest
  double start_microseconds = 0;   // to start its blocks, if nothing else took time
  double atomic_microseconds = 0;  // for the atomics on its busiest address
  double idle_warp_share = 0;      // of the time for which warps hold a slot, that after their end
  double idle_card_share = 0;      // of the time of the blocks' slots, that with no block in them
  double longest_block = 0;        // as a multiple of the mean
  bool is_cut_short = false;       // so the figures are lower bounds

  bool is_from_machine_code = false;  // or else it has only counters, and no time
  BusyShares busy{};
  std::string bound{};     // the busiest unit, or what else sets its time; see bound.hpp
  double error = 0;        // the usual one of its time, as a share
  double l1_hit_rate = 0;  // of the sectors that it loads
  double l2_hit_rate = 0;  // of those that miss L1
  double dram_bytes = 0;
  double achieved_occupancy = 0;  // as a share
  double waits_for_loads = 0;     // of a warp, on average
  Stalls stalls{};
  std::vector<Saving> savings{};  // the one to name first, and then the others, largest first

  // Adds the other's time, counters, lines, stalls and savings.
  void add(const LaunchProfile& other);
};

// Of all the launches and copies of one call.
struct Profile {
  std::vector<LaunchProfile> launches{};
  double microseconds = 0;
  Sketch sketch{};                   // of the longest launch
  double host_calls = 0;             // that wait for the GPU, allocate or free
  double host_microseconds = 0;      // of the time, for which the GPU idles during those
  double commands = 0;               // the host's other calls, such as launches and copies
  double launch_microseconds = 0;    // for which the GPU idles while the host makes those
  double transfers = 0;              // copies between the host and the GPU
  double transfer_microseconds = 0;  // that their bytes take in all
  double overlap_microseconds = 0;   // that it would save if transfers and kernels ran side by side
  std::vector<TimelineEntry> timeline{};  // only of a call with transfers or many commands

  bool is_modelled() const {
    return std::all_of(launches.begin(), launches.end(),
                       [](const auto& launch) { return launch.is_from_machine_code; });
  }

  // Of the whole time, as a share.
  double error() const {
    double sum = 0;
    for (const LaunchProfile& launch : launches) sum += launch.error * launch.microseconds;
    return microseconds > 0 ? sum / microseconds : 0;
  }

  void add_launch(LaunchProfile launch, Sketch of_launch);
};

}  // namespace warplab::sim
