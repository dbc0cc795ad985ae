#include "simulator/checks/tags.hpp"

#include <cstring>

#include "simulator/isa/vectorised.hpp"

namespace warplab::sim {
namespace {

// The tag after an access. T is one tag or a vector of them, and `own` is what the access alone
// would leave. Two accesses that may race make `conflicts` nonzero.
template <class T>
void advance(T& kept, const T& own, Tag barrier, Tag warp_sync, T& conflicts) {
  using namespace tag;
  constexpr Tag kRaceOfLanes = writes * kSinceWarpSync | kManyLanes;
  constexpr Tag kRaceOfWarps = writes * kSinceBarrier | kManyWarps;
  const T none{};
  const T differing = kept ^ own;
  const T of_lanes = (kept & kRaceOfLanes) | ((differing & kLane) != 0 ? none + kManyLanes : none);
  const T of_warps = (kept & kRaceOfWarps) | ((differing & kWarp) != 0 ? none + kManyWarps : none);
  kept = own | (kept & (writes * kSinceBlockStart)) | (kept >= warp_sync ? of_lanes : none) |
         (kept >= barrier ? of_warps : none);
  conflicts |= (kept & kRaceOfLanes) == kRaceOfLanes ? kept : none;
  conflicts |= (kept & kRaceOfWarps) == kRaceOfWarps ? kept : none;
}

template <unsigned kWidth, class Lines>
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
    for (std::uint64_t element = address >> bits_; element << bits_ < address + bytes; ++element)
      advance(*tag_of(element), own, barrier_, warp_sync_, conflicts_);
  }

  bool has_no_conflict() const {
    Tag any = conflicts_;
    for (unsigned i = 0; i < kWidth; ++i) any |= vector_conflicts_[i];
    return any == 0;
  }

 private:
  using Vector = typename Vectors32<kWidth>::Type;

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
    Vector steps;
    for (unsigned i = 0; i < kWidth; ++i) steps[i] = i;
    for (std::uint64_t element = (first + (first_lane(lanes) << shift)) / kWidth * kWidth;
         element < end; element += kWidth) {
      const Vector lane = (steps + static_cast<std::uint32_t>(element - first)) >> shift;
      const Vector takes_part = (lane < kLanes ? Vector{} + lanes : Vector{}) >> lane % kLanes & 1;
      Tag* const tags = tag_of(element);
      Vector before;
      std::memcpy(&before, tags, sizeof before);
      Vector after = before;
      Vector conflicts{};
      advance<Vector>(after, lane + (own_ + lane_offset), barrier_, warp_sync_, conflicts);
      vector_conflicts_ |= takes_part != 0 ? conflicts : Vector{};
      after = takes_part != 0 ? after : before;
      std::memcpy(tags, &after, sizeof after);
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
  Vector vector_conflicts_{};
};

template <class Lines>
bool mark_with_vectors(const BatchAccess& access, const Marking& marking, Lines& lines) {
  static const auto run =
      vectorised<Marker<4, Lines>::mark, Marker<8, Lines>::mark, Marker<16, Lines>::mark>();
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
  Marker<4, UsedLines> marker(marking, lines);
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
