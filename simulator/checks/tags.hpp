// What the race screen remembers of the accesses that one block has made to one element, and the
// vector code that brings a whole warp's elements up to date at once.
#pragma once

#include "simulator/checks/stamp.hpp"
#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// Two threads' accesses need an order if they have both bits between them.
enum Uses : std::uint8_t { no_use = 0, reads = 1, updates = 2, writes = reads | updates };

// From the lowest bit up: the thread that came last, whether other lanes and other warps came
// before it, the Uses since three moments, and the time of its warp's last synchronisation.
using Tag = std::uint32_t;

namespace tag {

inline constexpr Tag kLane = kLanes - 1;
inline constexpr Tag kThread = (1U << kThreadBits) - 1;
inline constexpr Tag kWarp = kThread ^ kLane;
inline constexpr Tag kManyLanes = 1U << 10;
inline constexpr Tag kManyWarps = 1U << 11;

// Multiply each of these three by the Uses.
inline constexpr Tag kSinceWarpSync = 1U << 12;
inline constexpr Tag kSinceBarrier = 1U << 14;
inline constexpr Tag kSinceBlockStart = 1U << 16;

inline constexpr Tag kTick = 1U << 18;
inline constexpr Tag kTime = ~(kTick - 1);

// Of an asynchronous copy that nothing has waited for. Any access conflicts with it.
inline constexpr Tag kInFlight = ~Tag{0};

constexpr Tag of(Uses uses) { return uses * (kSinceWarpSync | kSinceBarrier | kSinceBlockStart); }

}  // namespace tag

// A block's times, as they stand in tags. A zeroed tag is older than all of them.
struct TagClock {
  Tag barrier = tag::kTick;
  Tag latest = tag::kTick;
  std::array<Tag, kLanes> warp_syncs{};

  Tag of_warp(unsigned warp) const { return std::max(barrier, warp_syncs[warp]); }
};

// An element is as large as the narrowest store of its kernel. A line has the tags of 32 elements.
inline constexpr unsigned kTagsInLine = 32;
struct alignas(64) TagLine : std::array<Tag, kTagsInLine> {};

// The lines of a shared variable: all of them, in the order of their numbers.
struct AllLines {
  TagLine* first;
  std::uint64_t first_number;

  TagLine& operator[](std::uint64_t number) const { return first[number - first_number]; }
};

// The lines of global memory that a block has used.
class UsedLines {
 public:
  struct Entry {
    std::uint64_t number;
    Region* region;
    std::uint32_t place;  // in the hash table
  };

  // Says whose lines are asked for next.
  UsedLines& of(Region& region) {
    region_ = &region;
    return *this;
  }

  // The reference lasts until the next call.
  TagLine& operator[](std::uint64_t number) {
    if (entries_.size() * 2 >= table_.size()) grow();
    std::uint32_t place = place_of(number);
    for (; table_[place] != 0; place = next_after(place)) {
      // Two registered arrays of the host may meet within one line.
      const Entry& entry = entries_[table_[place] - 1];
      if (entry.number == number && entry.region == region_) return lines_[table_[place] - 1];
    }
    entries_.push_back({number, region_, place});
    table_[place] = static_cast<std::uint32_t>(entries_.size());
    return lines_.emplace_back();
  }

  // In the same order.
  std::span<const Entry> entries() const { return entries_; }
  std::span<TagLine> lines() { return lines_; }

  void clear();

 private:
  std::uint32_t place_of(std::uint64_t number) const {
    return static_cast<std::uint32_t>((number * 0x9e3779b97f4a7c15 >> 32) & (table_.size() - 1));
  }
  std::uint32_t next_after(std::uint32_t place) const {
    return static_cast<std::uint32_t>((place + 1) & (table_.size() - 1));
  }
  [[gnu::noinline]] void grow();

  std::vector<std::uint32_t> table_;  // 1 more than an index of the entries, or 0
  std::vector<Entry> entries_;
  std::vector<TagLine> lines_;
  Region* region_ = nullptr;
};

struct Marking {
  const TagClock& clock;
  Uses uses;
  unsigned element_bits;  // the logarithm of an element's bytes
};

// These add an access to the tags of its elements. They return false if it may race with an earlier
// access of the block, or with itself.
bool mark(const BatchAccess& access, const Marking& marking, const AllLines& lines);
bool mark(const BatchAccess& access, const Marking& marking, UsedLines& lines);
bool mark(const BulkAccess& access, const Marking& marking, UsedLines& lines);

// A bit for each element of the line that the block has read, and then one for each that it has
// updated. A write sets both.
std::uint64_t uses_since_block_start(const TagLine& line);

}  // namespace warplab::sim
