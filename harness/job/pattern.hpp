// Random data that the judge and the card can each compute at any index, so that large inputs
// never have to be stored on the host or sent to the card.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define WARPLAB_HOST_DEVICE __host__ __device__
#else
#define WARPLAB_HOST_DEVICE
#endif

namespace warplab {

// SplitMix64's output function.
WARPLAB_HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// An endless row of 32-bit words: random bits under `mask`, plus `bias`.
struct Pattern {
  std::uint32_t mask = 0;
  std::uint32_t bias = 0;
  std::uint64_t seed = 0;

  // For rows whose last word has bits to spare: every `row_words`th word keeps only these bits.
  std::uint32_t row_words = 0;
  std::uint32_t row_end_mask = 0;

  WARPLAB_HOST_DEVICE constexpr std::uint32_t whole_word(std::uint64_t index) const {
    return (static_cast<std::uint32_t>(scramble(seed + index * 0x9e3779b97f4a7c15)) & mask) + bias;
  }
  WARPLAB_HOST_DEVICE constexpr std::uint32_t word(std::uint64_t index) const {
    const bool ends_row = row_words != 0 && (index + 1) % row_words == 0;
    return ends_row ? whole_word(index) & row_end_mask : whole_word(index);
  }
  WARPLAB_HOST_DEVICE constexpr std::uint8_t byte(std::uint64_t offset) const {
    return static_cast<std::uint8_t>(word(offset / 4) >> (offset % 4 * 8));
  }

  void copy(std::uint64_t offset, std::size_t count, std::uint8_t* to) const {
    const std::uint64_t end = offset + count;
    for (; offset < end && offset % 4 != 0; ++offset) *to++ = byte(offset);
    const Pattern own = *this;  // which the stores cannot change, so the loop is vectorised
    const std::uint64_t words = (end - offset) / 4;
    for (std::uint64_t i = 0; i < words; ++i) {
      const std::uint32_t value = own.mask == 0 ? own.bias : own.whole_word(offset / 4 + i);
      std::memcpy(to + 4 * i, &value, sizeof value);
    }
    for (std::uint64_t i = row_words == 0 ? words : row_words - 1 - offset / 4 % row_words;
         i < words; i += row_words) {
      const std::uint32_t value = word(offset / 4 + i);
      std::memcpy(to + 4 * i, &value, sizeof value);
    }
    offset += 4 * words;
    to += 4 * words;
    for (; offset < end; ++offset) *to++ = byte(offset);
  }
};

constexpr Pattern repeated_byte(std::uint8_t value) { return {0, value * 0x01010101U}; }

inline constexpr Pattern kRandomBits{0xffffffff, 0};

// Bytes that are 0 or 1.
inline constexpr Pattern kRandomCells{0x01010101, 0};

// Either sign, from 1/8 to 2 in size.
inline constexpr Pattern kRandomFloats{0x81ffffff, 0x3e000000};

// The same as halves, two in a word.
inline constexpr Pattern kRandomHalves{0x8fff8fff, 0x30003000};

// From -2047 to 2047. They are odd so that none is zero: dropping any one changes a sum.
inline constexpr Pattern kRandomOddInts{0xffe, 0U - 2047};

}  // namespace warplab
