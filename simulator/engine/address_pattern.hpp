// How the addresses of a batch's lanes lie. Knowing that, one comparison checks the bounds of all,
// and one vector moves half a warp's data.
#pragma once

#include "simulator/isa/registers.hpp"

namespace warplab::sim {

// Half a warp, since blocks that are 16 threads wide put two rows in each warp.
inline constexpr unsigned kHalfLanes = kLanes / 2;
inline constexpr Mask kHalfWarp = 0xffff;

constexpr Mask half_of(Mask mask, unsigned half) { return mask >> half * kHalfLanes & kHalfWarp; }

struct AddressPattern {
  // What holds within each half warp.
  enum class Shape : std::uint8_t { contiguous, broadcast, scattered };

  Masks masks{};
  unsigned bytes = 0;  // of each lane's access
  Shape shape = Shape::scattered;

  // Every warp from the first that has a lane to the last has all 32.
  bool is_full = false;
  bool halves_adjoin = false;  // so each warp is contiguous as a whole
  bool is_one_run = false;     // and each warp goes on where the one before it ends
  std::uint32_t analysis = 0;  // names it among its batch's patterns; 0 if it is not kept

  // These speak of the addresses' low halves.
  std::uint32_t lowest = 0;
  std::uint32_t highest = 0;
  std::uint32_t differing_bits = 0;  // at least
  // Unless scattered: that of each half warp's first lane, even if that lane is idle.
  std::array<std::array<std::int64_t, 2>, kBatchWarps> starts{};

  std::uint32_t high = 0;
  bool has_one_high = true;
};

// `high` is null for addresses of 32 bits.
void find_pattern(AddressPattern& pattern, const Register& low, const Register* high,
                  const Masks& masks, unsigned bytes);

// Unrolled code uses one address again and again, each time with another offset.
class PatternCache {
 public:
  const AddressPattern& find(Register* address, bool is_wide, const Masks& masks, unsigned bytes) {
    const std::uint32_t analysis = address->analysis;
    const AddressPattern& pattern = entry_of(address);
    const bool still_holds =
        analysis != 0 && pattern.analysis == analysis && pattern.bytes == bytes &&
        (is_wide ? address[1].analysis == analysis : pattern.high == 0) && pattern.masks == masks;
    return still_holds ? pattern : analyse(address, is_wide, masks, bytes);
  }

  // For an address that is the same in all lanes, and that other cores read too.
  const AddressPattern& of_constant(const Register* address, bool is_wide, const Masks& masks,
                                    unsigned bytes);

 private:
  static constexpr unsigned kEntries = 16;

  // By the register's place, so that an address which changes pushes out only its own past.
  AddressPattern& entry_of(const Register* address) {
    return entries_[std::bit_cast<std::uintptr_t>(address) / sizeof(Register) % kEntries];
  }

  const AddressPattern& analyse(Register* address, bool is_wide, const Masks& masks,
                                unsigned bytes);

  std::array<AddressPattern, kEntries> entries_{};
  std::uint32_t last_analysis_ = 0;
  AddressPattern of_constant_{.shape = AddressPattern::Shape::broadcast};
};

}  // namespace warplab::sim
