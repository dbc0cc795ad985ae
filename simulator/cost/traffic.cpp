#include "simulator/cost/traffic.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr unsigned kBanks = 32;

// Whether each lane's partner, if it takes part, wants the same address.
bool lanes_pair_up(const Access& access, unsigned partner) {
  for (const unsigned lane : LanesOf{access.mask}) {
    if (has_lane(access.mask, lane ^ partner) &&
        access.offsets[lane] != access.offsets[lane ^ partner])
      return false;
  }
  return true;
}

}  // namespace

Distinct distinct_units(const Access& access, Mask lanes, unsigned bits) {
  Distinct units;
  std::uint64_t highest = 0;
  for (const unsigned lane : LanesOf{lanes}) {
    const std::uint64_t unit = (access.region.address + access.offsets[lane]) >> bits;
    auto* const end = units.values.begin() + units.count;
    // Addresses mostly rise with the lane, which spares the search.
    if (unit == highest || (unit < highest && std::find(units.values.begin(), end, unit) != end))
      continue;
    highest = std::max(highest, unit);
    units.values[units.count++] = unit;
  }
  return units;
}

Passes shared_passes(const Access& access) {
  // A pass carries 128 bytes, so wide accesses go by halves or quarters of the warp. Twice as many
  // lanes fit if they pair up.
  const unsigned words = std::max(access.step.op->access_bytes() / 4, 1U);
  unsigned group = kLanes / words;
  if (words > 1 && (lanes_pair_up(access, 1) || lanes_pair_up(access, 2))) group *= 2;

  Passes passes;
  for (unsigned first = 0; first < kLanes; first += group) {
    const Mask lanes = access.mask & kAllLanes >> (kLanes - group) << first;
    if (lanes == 0) continue;
    const Distinct wanted = distinct_units(access, lanes, 2);
    std::array<std::uint8_t, kBanks> in_bank{};
    std::uint8_t most = 0;
    for (unsigned i = 0; i < wanted.count; ++i)
      most = std::max(most, ++in_bank[wanted.values[i] % kBanks]);
    passes.taken += most;
    ++passes.fewest;
  }
  return passes;
}

}  // namespace warplab::sim
