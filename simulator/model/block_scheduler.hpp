// Deals a grid's blocks out to the SMs, as a GPU does. This scales the time of the sampled SM up to
// the whole grid, with its unequal blocks and its last wave.
#pragma once

#include "simulator/model/grid_cost.hpp"

namespace warplab::sim {

struct BlockScheduling {
  unsigned sms = 1;
  unsigned resident_blocks = 1;  // on each
  double ns_between_starts = 0;  // on each
  double ns_per_length = 1;      // of a block that has an SM to itself
  double ns_per_work = 0;        // of an SM that is full
};

struct CardRun {
  struct Span {
    double start = 0;
    double end = 0;
    unsigned sm = 0;
    double working_share = 1;  // of that time, until its warps' mean end
  };

  double nanoseconds = 0;
  double idle_share = 0;       // of the time of the blocks' slots, that with no block in them
  double resident_blocks = 0;  // on an SM, on average while it has any
  std::vector<Span> spans;     // of the blocks that were played, in order

  // The longest block: when it starts, and how long it takes with an SM to itself.
  double start_of_longest = 0;
  double longest_alone = 0;
};

// If there are fewer costs than blocks, they repeat.
CardRun schedule_blocks(const GridCost& grid, const BlockScheduling& how);

}  // namespace warplab::sim
