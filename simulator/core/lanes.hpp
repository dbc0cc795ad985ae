// A warp's 32 lanes: sets of them, and one value for each.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warplab::sim {

inline constexpr unsigned kLanes = 32;

using Mask = std::uint32_t;
inline constexpr Mask kAllLanes = 0xffffffff;

constexpr Mask lane_bit(unsigned lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, unsigned lane) { return (mask >> lane & 1) != 0; }
constexpr unsigned first_lane(Mask mask) { return static_cast<unsigned>(std::countr_zero(mask)); }
constexpr unsigned lane_count(Mask mask) { return static_cast<unsigned>(std::popcount(mask)); }

// for (unsigned lane : LanesOf{mask})
struct LanesOf {
  Mask mask;

  LanesOf begin() const { return *this; }
  static LanesOf end() { return {0}; }
  unsigned operator*() const { return first_lane(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const LanesOf&) const = default;
};

// One 32-bit register of a warp. A 64-bit register is two rows: low halves, then high halves.
struct alignas(64) Row : std::array<std::uint32_t, kLanes> {};

// A table, because a shift by the lane number does not vectorise on every processor.
inline constexpr Row kLaneBits = [] {
  Row bits{};
  for (unsigned lane = 0; lane < kLanes; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

inline Mask nonzero_lanes(const Row& row) {
  Mask mask = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) mask |= kLaneBits[lane] & (0U - (row[lane] != 0));
  return mask;
}

inline void assign(Row& to, const Row& from, Mask mask) {
  if (mask == kAllLanes) {
    to = from;
    return;
  }
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const std::uint32_t taken = 0U - ((mask & kLaneBits[lane]) != 0);
    to[lane] = (from[lane] & taken) | (to[lane] & ~taken);
  }
}

}  // namespace warplab::sim
