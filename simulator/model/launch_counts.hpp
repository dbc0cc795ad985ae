// What the profiler has gathered of a launch, or of the blocks that one core ran.
#pragma once

#include "simulator/model/counters.hpp"
#include "simulator/model/l2_cache.hpp"
#include "simulator/model/recording.hpp"

namespace warplab::sim {

// Each 512 bytes belong to one slice of L2, which does its atomics in turn.
inline constexpr std::size_t kL2Slices = 96;

// An atomic on a float also waits for the one before it on the same sector. Distant sectors share
// one of this many sums.
inline constexpr std::size_t kFloatChains = 509;

// All its sums are of whole numbers, so those of several cores add up exactly.
struct alignas(64) LaunchCounts {
  struct Visits {
    std::uint64_t count = 0;
    std::uint64_t active_lanes = 0;
    std::uint64_t tail_lanes = 0;
  };

  std::vector<Visits> visits;      // by segment, as PtxIndex numbers them
  std::vector<Counters> accesses;  // by operation
  GridTally grid;
  BlockSample sample;
  std::uint64_t written_lines = 0;  // by stores and atomics to global memory
  std::uint64_t atomic_lines = 0;   // by the atomics alone
  // In hundredths of a cycle: for each slice, and then for each chain.
  std::array<std::uint64_t, kL2Slices + kFloatChains> atomic_cycles{};
  L2Sample for_l2{};

  void add(LaunchCounts& other) {
    for (std::size_t i = 0; i < visits.size(); ++i) {
      visits[i].count += other.visits[i].count;
      visits[i].active_lanes += other.visits[i].active_lanes;
      visits[i].tail_lanes += other.visits[i].tail_lanes;
      accesses[i].add(other.accesses[i]);
    }
    grid.add(other.grid);
    sample.add(other.sample);
    written_lines += other.written_lines;
    atomic_lines += other.atomic_lines;
    for (std::size_t i = 0; i < atomic_cycles.size(); ++i)
      atomic_cycles[i] += other.atomic_cycles[i];
    for_l2.add(other.for_l2);
  }
};

}  // namespace warplab::sim
