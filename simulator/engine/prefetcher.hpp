// Asks the host's cache for the bytes that an operation will probably use when it next runs. A
// batch touches a kilobyte and then works on other things, and the processor's own prefetcher does
// not follow that.
#pragma once

#include <utility>

#include "simulator/engine/address_pattern.hpp"
#include "simulator/engine/memory.hpp"

namespace warplab::sim {

class Prefetcher {
 public:
  // `bias` makes the pattern's addresses offsets in the region.
  void follow(const void* operation, const Region& region, const AddressPattern& pattern,
              std::uint64_t bias) {
    if (region.bytes < kLeastRegionBytes || !pattern.is_full ||
        pattern.shape != AddressPattern::Shape::contiguous)
      return;
    const std::uintptr_t base = std::bit_cast<std::uintptr_t>(region.data) + bias;
    const std::uintptr_t lowest = base + pattern.lowest;
    std::uintptr_t& last = last_[std::bit_cast<std::uintptr_t>(operation) / 64 % last_.size()];
    const std::uintptr_t next = base + (lowest - std::exchange(last, lowest));
    for (const unsigned warp : BitsOf{pattern.masks.warps()}) {
      for (const std::int64_t start : pattern.starts[warp]) {
        for (unsigned byte = 0; byte < kHalfLanes * pattern.bytes; byte += kCacheLineBytes)
          __builtin_prefetch(std::bit_cast<const void*>(next + start + byte), 0, 2);
      }
    }
  }

 private:
  static constexpr std::uint64_t kLeastRegionBytes = 8 << 20;  // a smaller one stays in the cache
  static constexpr unsigned kCacheLineBytes = 64;

  std::array<std::uintptr_t, 61> last_{};  // by a hash of the operation
};

}  // namespace warplab::sim
