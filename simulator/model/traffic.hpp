// How the memory system splits one warp's access into pieces.
#pragma once

#include <algorithm>

#include "simulator/engine/observer.hpp"

namespace warplab::sim {

inline constexpr unsigned kSectorBytes = 32;
inline constexpr unsigned kSectorsPerLine = 4;
inline constexpr unsigned kLineBytes = kSectorsPerLine * kSectorBytes;

// The cache lines that an access touches, without repeats, and a bit for each sector of each.
struct Lines {
  std::array<std::uint64_t, kLanes> numbers;
  std::array<Mask, kLanes> sector_bits;
  unsigned count = 0;

  unsigned sectors() const {
    unsigned total = 0;
    for (unsigned i = 0; i < count; ++i) total += lane_count(sector_bits[i]);
    return total;
  }
};

[[gnu::noinline]] Lines lines_of(const BatchAccess& access, unsigned warp);

// If the warp's lanes leave no gap between their bytes: the first address, and the last.
[[gnu::always_inline]] inline std::optional<std::pair<std::uint64_t, std::uint64_t>> unbroken_range(
    const BatchAccess& access, unsigned warp) {
  const AddressPattern& pattern = access.pattern;
  const auto [lower, upper] = pattern.starts[warp];
  const std::uint64_t base = access.region.address + access.bias;
  if (pattern.halves_adjoin)
    return std::pair(base + lower, base + lower + kLanes * pattern.bytes - 1);
  const Mask mask = access.step.masks[warp];
  const bool has_lower = half_of(mask, 0) != 0;
  const bool has_both = has_lower && half_of(mask, 1) != 0;
  if (pattern.shape == AddressPattern::Shape::broadcast && (!has_both || lower == upper)) {
    const std::uint64_t first = base + (has_lower ? lower : upper);
    return std::pair(first, first + pattern.bytes - 1);
  }
  const std::int64_t half_bytes = kHalfLanes * pattern.bytes;
  const Mask run = mask >> first_lane(mask);
  if (pattern.shape != AddressPattern::Shape::contiguous || (run & (run + 1)) != 0 ||
      (has_both && upper - lower != half_bytes))
    return std::nullopt;
  const std::uint64_t start = base + (has_lower ? lower : upper - half_bytes);
  return std::pair(start + first_lane(mask) * pattern.bytes,
                   start + (last_lane(mask) + 1) * pattern.bytes - 1);
}

// Calls visit(line, sector bits) for each line. This is the inner loop of counting.
template <class Visit>
[[gnu::always_inline]] inline void for_each_line(const BatchAccess& access, unsigned warp,
                                                 const Visit& visit) {
  const auto range = unbroken_range(access, warp);
  if (!range) {
    const Lines lines = lines_of(access, warp);
    for (unsigned i = 0; i < lines.count; ++i) visit(lines.numbers[i], lines.sector_bits[i]);
    return;
  }
  constexpr Mask kWholeLine = (1U << kSectorsPerLine) - 1;
  const auto [first, last] = *range;
  Mask sectors = kWholeLine << first / kSectorBytes % kSectorsPerLine & kWholeLine;
  for (std::uint64_t line = first / kLineBytes; line < last / kLineBytes; ++line)
    visit(line, std::exchange(sectors, kWholeLine));
  visit(last / kLineBytes, sectors & ((2U << last / kSectorBytes % kSectorsPerLine) - 1));
}

// At most one value for each lane, without repeats.
struct Distinct {
  std::array<std::uint64_t, kLanes> values;
  unsigned count = 0;
};

Distinct distinct_addresses(const BatchAccess& access, unsigned warp);

struct Wavefronts {
  unsigned taken = 0;
  unsigned fewest = 0;  // with no bank conflict
};

// ptxas may have made each lane's access wider than the PTX says: `bytes`.
Wavefronts shared_wavefronts(const BatchAccess& access, unsigned warp, unsigned bytes);

// L1 has banks as shared memory has, and looks up four lines in a cycle.
unsigned global_wavefronts(const BatchAccess& access, unsigned warp, unsigned lines);

// The most lanes that want one bank, whether or not they want the same word.
unsigned most_lanes_on_a_bank(const BatchAccess& access, unsigned warp);

}  // namespace warplab::sim
