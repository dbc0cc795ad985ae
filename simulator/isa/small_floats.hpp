// The floating formats that are narrower than a float.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace warplab::sim {

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;

  constexpr int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  constexpr std::uint32_t sign() const { return 1U << (exponent_bits + fraction_bits); }
  constexpr std::uint32_t infinity() const { return sign() - (1U << fraction_bits); }
};

inline constexpr FloatFormat kHalf{5, 10};
inline constexpr FloatFormat kBfloat16{8, 7};
inline constexpr FloatFormat kTf32{8, 10};
inline constexpr FloatFormat kFloat{8, 23};

enum class Rounding : std::uint8_t { nearest_even, to_zero, down, up, nearest_away };

inline float from_half(std::uint32_t bits) {
  // This many bits further up, a half is a float that is too small by a power of two.
  const std::uint32_t moved = (bits & 0x7fff) << 13;
  const std::uint32_t magnitude =
      (bits & kHalf.infinity()) == kHalf.infinity()
          ? moved | kFloat.infinity()
          : std::bit_cast<std::uint32_t>(std::bit_cast<float>(moved) * 0x1p112F);
  return std::bit_cast<float>(magnitude | (bits & 0x8000) << 16);
}

inline float from_bfloat16(std::uint32_t bits) { return std::bit_cast<float>(bits << 16); }

// The bits of the value in that format. A NaN becomes the card's usual one.
inline std::uint32_t rounded(double value, FloatFormat format,
                             Rounding mode = Rounding::nearest_even) {
  constexpr int kFractionBits = 52;
  constexpr std::uint64_t kOne = std::uint64_t{1} << kFractionBits;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const bool is_negative = bits >> 63 != 0;
  const std::uint32_t sign = is_negative ? format.sign() : 0;
  const int field = static_cast<int>(bits >> kFractionBits & 0x7ff);
  if (field == 0x7ff) return bits % kOne != 0 ? format.sign() - 1 : sign | format.infinity();

  const int exponent = std::max(field - 1023, format.least_exponent());
  const int shift = std::min(kFractionBits - format.fraction_bits + exponent - (field - 1023), 63);
  const std::uint64_t significand = bits % kOne + (field != 0 ? kOne : 0);
  const std::uint64_t kept = significand >> shift;
  const std::uint64_t rest = significand - (kept << shift);
  const std::uint64_t tie = std::uint64_t{1} << (shift - 1);
  const bool is_outward = mode == (is_negative ? Rounding::down : Rounding::up);
  const bool is_nearest = mode == Rounding::nearest_even || mode == Rounding::nearest_away;
  const bool grows =
      is_nearest ? rest > tie || (rest == tie && (mode == Rounding::nearest_away || kept % 2 != 0))
                 : is_outward && rest != 0;
  // The significand's leading one carries into the exponent.
  const std::uint64_t magnitude =
      (static_cast<std::uint64_t>(exponent - format.least_exponent()) << format.fraction_bits) +
      kept + (grows ? 1 : 0);
  const std::uint32_t most = format.infinity() - (is_nearest || is_outward ? 0 : 1);
  return sign | static_cast<std::uint32_t>(std::min<std::uint64_t>(magnitude, most));
}

// Some conversions keep a NaN's sign and the top of its payload instead.
inline std::uint32_t shortened_nan(double nan, FloatFormat format) {
  const auto bits = std::bit_cast<std::uint64_t>(nan);
  return static_cast<std::uint32_t>(bits >> 63) * format.sign() | format.infinity() |
         static_cast<std::uint32_t>(bits << 12 >> (64 - format.fraction_bits));
}

}  // namespace warplab::sim
