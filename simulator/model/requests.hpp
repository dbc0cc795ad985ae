// What one warp's access asks of L1, shared memory, the constant cache or L2.
#pragma once

#include "simulator/model/code_map.hpp"
#include "simulator/model/recording.hpp"
#include "simulator/model/traffic.hpp"

namespace warplab::sim {

// A region this small counts as a table.
inline constexpr std::uint64_t kTableBytes = 16 << 10;

// Adds the access to the warp's record.
void record_access(const BatchAccess& access, unsigned warp, const CodeMap& code,
                   WarpRecord& record);

// Calls visit(sector, turns) for each sector of a global atomic. L2 takes a sector's different
// words at once, and equal ones in turn.
template <class Visit>
void for_each_atomic_sector(const BatchAccess& access, unsigned warp, bool is_merged,
                            const Visit& visit) {
  const Mask mask = access.step.masks[warp];
  std::array<std::uint64_t, kLanes> all;
  auto* end = all.begin();
  for (const unsigned lane : BitsOf{is_merged ? lane_bit(first_lane(mask)) : mask})
    *end++ = access.region.address + access.offset(warp, lane);
  if (!std::is_sorted(all.begin(), end)) std::sort(all.begin(), end);
  for (auto* next = all.begin(); next != end;) {
    const std::uint64_t sector = *next / kSectorBytes;
    std::ptrdiff_t turns = 0;
    while (next != end && *next / kSectorBytes == sector) {
      auto* const equal = std::exchange(next, std::upper_bound(next, end, *next));
      turns = std::max(turns, next - equal);
    }
    visit(sector, static_cast<unsigned>(turns));
  }
}

}  // namespace warplab::sim
