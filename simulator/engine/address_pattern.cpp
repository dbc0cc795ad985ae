#include "simulator/engine/address_pattern.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "simulator/isa/vectorised.hpp"

namespace warplab::sim {
namespace {

using Shape = AddressPattern::Shape;

// The compiler splits wider vectors than the host's badly, so the width is a parameter.
template <unsigned kWidth>
struct Vectors32 {
  typedef std::uint32_t Type __attribute__((vector_size(4 * kWidth)));
};

template <unsigned kWidth>
struct Analysis {
  using Vector = typename Vectors32<kWidth>::Type;

  template <class Join>
  static std::uint32_t fold(const Vector& vector, const Join& join) {
    std::array<std::uint32_t, kWidth> values;
    std::memcpy(values.data(), &vector, sizeof vector);
    std::uint32_t folded = values[0];
    for (const std::uint32_t value : values) folded = join(folded, value);
    return folded;
  }

  template <bool kIsFull>
  static void scan(AddressPattern& pattern, const Register& low, const Register& high,
                   const Masks& masks, Mask warps) {
    const unsigned bytes = pattern.bytes;
    const unsigned first_warp = first_lane(warps);
    const std::uint32_t any = low.of(first_warp)[first_lane(masks[first_warp])];
    const std::uint32_t any_high = high.of(first_warp)[first_lane(masks[first_warp])];
    Vector steps;
    for (unsigned i = 0; i < kWidth; ++i) steps[i] = i * bytes;
    Vector off_run{};
    Vector off_first{};
    Vector off_high{};
    Vector differing{};
    Vector lowest = Vector{} + any;
    Vector highest = lowest;
    std::int64_t off_adjoining = 0;
    for (const unsigned warp : BitsOf{warps}) {
      const Row& row = low.of(warp);
      const Row& high_row = high.of(warp);
      std::array<std::int64_t, 2> starts{};
#pragma GCC unroll 2
      for (unsigned half = 0; half < 2; ++half) {
        const Mask mask = half_of(masks[warp], half);
        if (!kIsFull && mask == 0) continue;
        const unsigned first = kIsFull ? 0 : first_lane(mask);
        const std::uint32_t leader = row[half * kHalfLanes + first];
        starts[half] = std::int64_t{leader} - first * bytes;
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < kHalfLanes; lane += kWidth) {
          Vector values;
          Vector highs;
          Vector active = ~Vector{};
          std::memcpy(&values, &row[half * kHalfLanes + lane], sizeof values);
          std::memcpy(&highs, &high_row[half * kHalfLanes + lane], sizeof highs);
          if constexpr (!kIsFull) {
            std::memcpy(&active, &kLaneBits[lane], sizeof active);
            active = (active & mask) != 0 ? ~Vector{} : Vector{};
          }
          const Vector beyond_leader = values - leader;
          off_run |= active & (beyond_leader ^ (steps + (lane - first) * bytes));
          off_first |= active & beyond_leader;
          off_high |= active & (highs ^ any_high);
          const Vector change = active & (values ^ any);
          differing |= change;
          values = change ^ any;
          lowest = values < lowest ? values : lowest;
          highest = values > highest ? values : highest;
        }
      }
      pattern.starts[warp] = starts;
      off_adjoining |= (starts[1] - starts[0]) ^ (kHalfLanes * bytes);
    }

    const auto either = [](std::uint32_t a, std::uint32_t b) { return a | b; };
    pattern.high = &high == &low ? 0 : any_high;
    pattern.has_one_high = &high == &low || fold(off_high, either) == 0;
    pattern.lowest = fold(lowest, [](std::uint32_t a, std::uint32_t b) { return std::min(a, b); });
    pattern.highest =
        fold(highest, [](std::uint32_t a, std::uint32_t b) { return std::max(a, b); });
    pattern.differing_bits = fold(differing, either);
    // A run that wraps round 2^32 is none.
    const bool is_run = fold(off_run, either) == 0 && (pattern.highest - pattern.lowest) >> 31 == 0;
    pattern.shape = is_run                         ? Shape::contiguous
                    : fold(off_first, either) == 0 ? Shape::broadcast
                                                   : Shape::scattered;
    pattern.halves_adjoin = kIsFull && is_run && off_adjoining == 0;
    if (kIsFull || pattern.shape != Shape::broadcast) return;
    for (const unsigned warp : BitsOf{warps}) {
      for (unsigned half = 0; half < 2; ++half)
        pattern.starts[warp][half] += first_lane(half_of(masks[warp], half)) * bytes;
    }
  }

  // The commonest pattern takes far less work: whole warps, whose addresses rise without a gap.
  static bool takes_as_one_run(AddressPattern& pattern, const Register& low, const Register& high,
                               unsigned first_warp, unsigned warps) {
    const unsigned bytes = pattern.bytes;
    const std::uint32_t first = low.of(first_warp)[0];
    const std::uint32_t last = low.of(first_warp + warps - 1)[kLanes - 1];
    if (last < first || last - first != (warps * kLanes - 1) * bytes) return false;
    const bool is_wide = &high != &low;
    const std::uint32_t first_high = is_wide ? high.of(first_warp)[0] : 0;
    Vector expected;
    for (unsigned i = 0; i < kWidth; ++i) expected[i] = first + i * bytes;
    Vector off{};
    for (unsigned warp = first_warp; warp < first_warp + warps; ++warp) {
      const std::int64_t start = first + (warp - first_warp) * kLanes * bytes;
      pattern.starts[warp] = {start, start + kHalfLanes * bytes};
#pragma GCC unroll 8
      for (unsigned lane = 0; lane < kLanes; lane += kWidth, expected += kWidth * bytes) {
        Vector values;
        std::memcpy(&values, &low.of(warp)[lane], sizeof values);
        off |= values ^ expected;
        std::memcpy(&values, &high.of(warp)[lane], sizeof values);
        if (is_wide) off |= values ^ first_high;
      }
    }
    if (fold(off, std::bit_or()) != 0) return false;
    pattern.shape = Shape::contiguous;
    pattern.halves_adjoin = pattern.has_one_high = true;
    pattern.high = first_high;
    pattern.lowest = first;
    pattern.highest = last;
    pattern.differing_bits = ~(bytes - 1);
    return true;
  }

  // For addresses of 32 bits, `high` is `low` itself.
  static void run(AddressPattern& pattern, const Register& low, const Register& high) {
    const Mask all_warps = pattern.masks.warps();
    const unsigned span = last_lane(all_warps) - first_lane(all_warps) + 1;
    pattern.is_full = pattern.masks.threads() == span * kLanes;
    const bool varies = (low.varies | high.varies) != 0;
    pattern.is_one_run = pattern.is_full && varies &&
                         takes_as_one_run(pattern, low, high, first_lane(all_warps), span);
    if (pattern.is_one_run) return;
    const Masks masks = varies ? pattern.masks : Masks{{pattern.masks.folded()}};
    if (pattern.is_full) {
      scan<true>(pattern, low, high, masks, varies ? all_warps : 1);
    } else {
      scan<false>(pattern, low, high, masks, varies ? all_warps : 1);
    }
    if (!varies) std::fill(pattern.starts.begin() + 1, pattern.starts.end(), pattern.starts[0]);
  }
};

}  // namespace

void find_pattern(AddressPattern& pattern, const Register& low, const Register* high,
                  const Masks& masks, unsigned bytes) {
  static const auto run = vectorised<Analysis<4>::run, Analysis<8>::run, Analysis<16>::run>();
  pattern.masks = masks;
  pattern.bytes = bytes;
  run(pattern, low, high != nullptr ? *high : low);
}

const AddressPattern& PatternCache::of_constant(const Register* address, bool is_wide,
                                                const Masks& masks, unsigned bytes) {
  of_constant_.masks = masks;
  of_constant_.bytes = bytes;
  of_constant_.lowest = of_constant_.highest = address[0].rows[0][0];
  of_constant_.high = is_wide ? address[1].rows[0][0] : 0;
  of_constant_.starts.fill({of_constant_.lowest, of_constant_.lowest});
  return of_constant_;
}

const AddressPattern& PatternCache::analyse(Register* address, bool is_wide, const Masks& masks,
                                            unsigned bytes) {
  last_analysis_ = std::max(last_analysis_ + 1, 1U);
  address[0].analysis = address[is_wide ? 1 : 0].analysis = last_analysis_;
  AddressPattern& pattern = entry_of(address);
  pattern.analysis = last_analysis_;
  find_pattern(pattern, address[0], is_wide ? &address[1] : nullptr, masks, bytes);
  return pattern;
}

}  // namespace warplab::sim
