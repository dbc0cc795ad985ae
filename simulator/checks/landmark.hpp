// A line or a loop of the user's kernels, and how far the launches so far have exercised it.
#pragma once

#include <cstdint>

namespace warplab::sim {

struct Landmark {
  // A line is either `not_reached` or `complete`. A loop is complete once one warp has gone back to
  // its start twice, which is what a race between two of its rounds can need.
  enum class Extent : std::uint8_t { not_reached, entered, repeated_once, complete };

  int line = 0;          // for a loop, that of its first barrier
  bool is_loop = false;  // only loops that hold a barrier are landmarks
  Extent in_any_block = Extent::not_reached;
  Extent in_checked_block = Extent::not_reached;  // while the block was checked for races
};

}  // namespace warplab::sim
