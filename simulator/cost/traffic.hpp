// How the memory system splits one warp's access into pieces.
#pragma once

#include "simulator/core/observer.hpp"

namespace warplab::sim {

inline constexpr unsigned kSectorBytes = 32;

// At most one value for each lane, without repeats.
struct Distinct {
  std::array<std::uint64_t, kLanes> values;
  unsigned count = 0;
};

// The access's addresses, each shifted right by `bits`.
Distinct distinct_units(const Access& access, Mask lanes, unsigned bits);

struct Passes {
  unsigned taken = 0;
  unsigned fewest = 0;  // with no bank conflict
};

Passes shared_passes(const Access& access);

}  // namespace warplab::sim
