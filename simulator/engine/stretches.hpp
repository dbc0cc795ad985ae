// The bytes that an access uses, as few stretches. Most warps use neighbouring addresses, so an
// observer that works on stretches seldom has to look at a single lane.
#pragma once

#include <algorithm>

#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// From the lowest byte that any lane uses to the highest, with any gaps between them.
inline Stretch extent_of(const BatchAccess& access) {
  const AddressPattern& pattern = access.pattern;
  const std::uint64_t stack = access.region.stack_bytes;
  const std::uint64_t first =
      access.bias + pattern.lowest + access.step.first_warp * kLanes * stack;
  const std::uint64_t last =
      access.bias + pattern.highest + ((access.step.last_warp + 1) * kLanes - 1) * stack;
  return {first, last - first + pattern.bytes};
}

// Calls visit(Stretch). The stretches hold exactly the bytes that are used, and may overlap.
template <class Visit>
void for_each_stretch(const BatchAccess& access, const Visit& visit) {
  using Shape = AddressPattern::Shape;
  const AddressPattern& pattern = access.pattern;
  const Shape shape = access.region.space == Space::local ? Shape::scattered : pattern.shape;
  const std::uint64_t bytes = pattern.bytes;
  if (shape == Shape::contiguous && pattern.is_one_run) return visit(extent_of(access));
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  const auto add = [&](std::uint64_t offset, std::uint64_t count) {
    if (offset < start || offset > end) {
      if (end != start) visit(Stretch{start, end - start});
      start = end = offset;
    }
    end = std::max(end, offset + count);
  };
  for (const unsigned warp : BitsOf{access.step.warps}) {
    for (unsigned half = 0; half < 2; ++half) {
      const Mask lanes = half_of(access.step.masks[warp], half);
      if (lanes == 0) continue;
      const std::uint64_t first = access.bias + pattern.starts[warp][half];
      const Mask run = lanes >> first_lane(lanes);
      if (shape == Shape::broadcast) {
        add(first, bytes);
      } else if (shape == Shape::contiguous && (run & (run + 1)) == 0) {
        add(first + first_lane(lanes) * bytes, lane_count(lanes) * bytes);
      } else {
        for (const unsigned lane : BitsOf{lanes})
          add(access.offset(warp, half * kHalfLanes + lane), bytes);
      }
    }
  }
  visit(Stretch{start, end - start});
}

template <class Visit>
void for_each_stretch(const BulkAccess& access, const Visit& visit) {
  for (const Stretch& stretch : access.stretches) visit(stretch);
}

}  // namespace warplab::sim
