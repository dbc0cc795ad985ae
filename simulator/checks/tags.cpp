#include "simulator/checks/tags.hpp"

#include "simulator/isa/vectorised.hpp"

namespace warplab::sim {
namespace {

// A mask and no branch, so that the loops over tags become vector code.
constexpr Tag only_if(bool condition, Tag bits) { return (0U - condition) & bits; }

constexpr Tag kRaceOfLanes = writes * tag::kSinceWarpSync | tag::kManyLanes;
constexpr Tag kRaceOfWarps = writes * tag::kSinceBarrier | tag::kManyWarps;

// The tag after an access that would leave `own` if it were the first.
constexpr Tag advanced(Tag kept, Tag own, Tag barrier, Tag warp_sync) {
  const Tag differing = kept ^ own;
  const Tag of_lanes =
      (kept & kRaceOfLanes) | only_if((differing & tag::kLane) != 0, tag::kManyLanes);
  const Tag of_warps =
      (kept & kRaceOfWarps) | only_if((differing & tag::kWarp) != 0, tag::kManyWarps);
  return own | (kept & writes * tag::kSinceBlockStart) | only_if(kept >= warp_sync, of_lanes) |
         only_if(kept >= barrier, of_warps);
}

// Nonzero if two of the accesses may race.
constexpr Tag conflict_in(Tag kept) {
  return only_if((kept & kRaceOfLanes) == kRaceOfLanes, 1) |
         only_if((kept & kRaceOfWarps) == kRaceOfWarps, 1);
}

template <class Lines>
class Marker {
 public:
  Marker(const Marking& marking, Lines& lines)
      : clock_(marking.clock), bits_(marking.element_bits), uses_(marking.uses), lines_(lines) {}

  static bool mark(const BatchAccess& access, const Marking& marking, Lines& lines) {
    using Shape = AddressPattern::Shape;
    Marker marker(marking, lines);
    const AddressPattern& pattern = access.pattern;
    const std::uint64_t base = access.region.address + access.bias;
    const bool is_run = pattern.shape == Shape::contiguous && pattern.bytes >> marker.bits_ != 0;
    for (const unsigned warp : BitsOf{access.step.warps}) {
      marker.start_warp(access.step.batch->first_warp + warp);
      const Mask mask = access.step.masks[warp];
      if (is_run && pattern.halves_adjoin) {
        marker.mark_run(base + pattern.starts[warp][0], pattern.bytes, mask, 0);
      } else if (is_run || pattern.shape == Shape::broadcast) {
        for (unsigned half = 0; half < 2; ++half) {
          const Mask lanes = half_of(mask, half);
          const std::uint64_t address = base + pattern.starts[warp][half];
          if (lanes == 0) continue;
          is_run ? marker.mark_run(address, pattern.bytes, lanes, half * kHalfLanes)
                 : marker.mark_bytes(address, pattern.bytes, lanes << half * kHalfLanes);
        }
      } else {
        const Row& low = access.low.of(warp);
        for (const unsigned lane : BitsOf{mask})
          marker.mark_bytes(base + low[lane], pattern.bytes, lane_bit(lane));
      }
    }
    return marker.has_no_conflict();
  }

  void start_warp(unsigned warp) {
    warp_sync_ = clock_.of_warp(warp);
    own_ = warp_sync_ | tag::of(uses_) | warp * kLanes;
  }

  // All these lanes use the same bytes.
  void mark_bytes(std::uint64_t address, std::uint64_t bytes, Mask lanes) {
    const Tag own = own_ | first_lane(lanes) | (std::has_single_bit(lanes) ? 0 : tag::kManyLanes);
    for (std::uint64_t element = address >> bits_; element << bits_ < address + bytes; ++element) {
      Tag& kept = *tag_of(element);
      kept = advanced(kept, own, barrier_, warp_sync_);
      conflicts_ |= conflict_in(kept);
    }
  }

  bool has_no_conflict() const {
    Tag any = conflicts_;
    for (unsigned i = 0; i < kWidth; ++i) any |= vector_conflicts_[i];
    return any == 0;
  }

 private:
  static constexpr unsigned kWidth = 16;  // of the widest vectors

  Tag* tag_of(std::uint64_t element) {
    if (element / kTagsInLine != line_number_) {
      line_number_ = element / kTagsInLine;
      line_ = &lines_[line_number_];
    }
    return line_->data() + element % kTagsInLine;
  }

  // Lane `lane_offset + i` uses the bytes from `address + i * bytes` on, if `lanes` has bit i.
  void mark_run(std::uint64_t address, unsigned bytes, Mask lanes, unsigned lane_offset) {
    const unsigned shift = std::countr_zero(bytes) - bits_;
    const std::uint64_t first = address >> bits_;
    const std::uint64_t end = first + ((last_lane(lanes) + 1) << shift);
    const Tag own = own_ + lane_offset;
    const Tag barrier = barrier_;
    const Tag warp_sync = warp_sync_;
    for (std::uint64_t element = (first + (first_lane(lanes) << shift)) / kWidth * kWidth;
         element < end; element += kWidth) {
      Tag* const tags = tag_of(element);
      const auto distance = static_cast<std::uint32_t>(element - first);
#pragma GCC ivdep
#pragma GCC unroll 1
      for (unsigned i = 0; i < kWidth; ++i) {
        const unsigned lane = (distance + i) >> shift;
        const Tag takes_part = 0U - (only_if(lane < kLanes, lanes) >> lane % kLanes & 1);
        const Tag after = advanced(tags[i], own + lane, barrier, warp_sync);
        vector_conflicts_[i] |= takes_part & conflict_in(after);
        tags[i] ^= takes_part & (tags[i] ^ after);
      }
    }
  }

  const TagClock& clock_;
  const Tag barrier_ = clock_.barrier;
  const unsigned bits_;
  const Uses uses_;
  Lines& lines_;
  Tag warp_sync_ = 0;
  Tag own_ = 0;  // of the warp's first lane
  std::uint64_t line_number_ = ~std::uint64_t{0};
  TagLine* line_ = nullptr;
  Tag conflicts_ = 0;
  std::array<Tag, kWidth> vector_conflicts_{};
};

template <class Lines>
bool mark_with_vectors(const BatchAccess& access, const Marking& marking, Lines& lines) {
  static const auto run = vectorised<Marker<Lines>::mark>();
  return run(access, marking, lines);
}

std::uint64_t gather_uses(const TagLine& line) {
  const auto elements_with = [&](Uses uses) {
    Mask elements = 0;
    for (unsigned i = 0; i < kTagsInLine; ++i)
      elements |= kLaneBits[i] & (0U - ((line[i] & uses * tag::kSinceBlockStart) != 0));
    return elements;
  };
  return std::uint64_t{elements_with(updates)} << kTagsInLine | elements_with(reads);
}

}  // namespace

void UsedLines::grow() {
  constexpr std::size_t kLeastPlaces = 64;
  table_.assign(std::max(2 * table_.size(), kLeastPlaces), 0);
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    std::uint32_t& place = entries_[index].place = place_of(entries_[index].number);
    while (table_[place] != 0) place = next_after(place);
    table_[place] = index + 1;
  }
}

void UsedLines::clear() {
  for (const Entry& entry : entries_) table_[entry.place] = 0;
  entries_.clear();
  lines_.clear();
}

bool mark(const BatchAccess& access, const Marking& marking, const AllLines& lines) {
  return mark_with_vectors(access, marking, lines);
}

bool mark(const BatchAccess& access, const Marking& marking, UsedLines& lines) {
  return mark_with_vectors(access, marking, lines);
}

bool mark(const BulkAccess& access, const Marking& marking, UsedLines& lines) {
  Marker<UsedLines> marker(marking, lines);
  marker.start_warp(access.step.warp->index);
  for (const auto& [offset, bytes] : access.stretches)
    marker.mark_bytes(access.region.address + offset, bytes, lane_bit(access.lane));
  return marker.has_no_conflict();
}

std::uint64_t uses_since_block_start(const TagLine& line) {
  static const auto gather = vectorised<gather_uses>();
  return gather(line);
}

}  // namespace warplab::sim
