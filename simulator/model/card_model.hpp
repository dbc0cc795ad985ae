// How long a card takes for a grid of blocks whose costs are known.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "simulator/card/card.hpp"
#include "simulator/model/units.hpp"

namespace warplab::sim {

// A block's use of global memory. What that costs is known only once all blocks have run.
struct GlobalUse {
  double waits = 0;  // for a group of loads, of the warp that has most
  double mean_waits = 0;
  double barriers = 0;  // that follow a wait
  double phases = 0;    // those, and the block's end if it follows one
  double loaded_sectors = 0;
  double stored_sectors = 0;
};

struct BlockCost {
  std::uint64_t index = 0;
  double latency = 0;  // nanoseconds, with the card to itself
  double waiting = 0;  // of that, for L2 and device memory
  double mean_warp_end = 0;
  double first_warp_end = 0;
  Needs needs{};
  GlobalUse global{};

  // The share of its warps that last to its end, if all the others end with the first.
  double lasting_share() const {
    return latency > first_warp_end ? (mean_warp_end - first_warp_end) / (latency - first_warp_end)
                                    : 1;
  }
};

struct CardRun {
  struct Span {
    double start = 0;
    double end = 0;
    unsigned sm = 0;
    double working_share = 1;  // of that time, until its warps' mean end
  };

  double nanoseconds = 0;
  double idle_share = 0;
  std::vector<Span> spans;  // of the blocks that were played, in order
};

struct Slots {
  Room room;
  unsigned warps_in_block = 1;

  unsigned whole_blocks() const { return std::min(room.blocks, room.warps / warps_in_block); }
};

// Enough waves of resident blocks for the time to grow in proportion from there on.
inline constexpr std::uint64_t kPlayedWaves = 16;

// With an SM to itself.
double nanoseconds_alone(const BlockCost& cost);

// Plays the block scheduler. If there are fewer costs than blocks, they repeat.
CardRun run_on_model(const Card& card, const std::vector<BlockCost>& costs, std::uint64_t blocks,
                     const Slots& slots);

}  // namespace warplab::sim
