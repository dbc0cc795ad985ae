// What the simulator keeps in the 128 bytes of a CUtensorMap. A GPU's own format is not published.
#pragma once

#include <array>
#include <cstdint>

namespace warplab::sim {

// In the order of CUtensorMapDataType.
enum class ElementFormat : std::uint8_t { u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16 };

constexpr unsigned bytes_of(ElementFormat format) {
  constexpr std::array<std::uint8_t, 10> kBytes{1, 2, 4, 4, 8, 8, 2, 4, 8, 2};
  return kBytes[static_cast<std::size_t>(format)];
}

inline constexpr unsigned kPieceBytes = 16;

// A swizzle over 32, 64 or 128 bytes reorders the pieces of 16 bytes within each such stretch, by
// the number of the 128-byte line in shared memory. One over 16 bytes changes nothing.
constexpr std::uint32_t swizzled(std::uint32_t address, unsigned swizzle_bytes) {
  return address ^ (address >> 3 & (swizzle_bytes - 16));
}

struct TensorMap {
  static constexpr std::uint64_t kMark = 0x70616d726f736e74;
  static constexpr unsigned kMostDimensions = 5;

  template <class T>
  using ByDimension = std::array<T, kMostDimensions>;

  std::uint64_t mark = kMark;  // tells a map from other bytes
  std::uint64_t address = 0;
  ByDimension<std::uint64_t> lengths{};
  ByDimension<std::uint64_t> pitches{};  // in bytes
  ByDimension<std::uint16_t> box{};      // the elements that one copy moves
  ByDimension<std::uint8_t> steps{};     // from one such element to the next
  std::uint8_t dimensions = 0;
  ElementFormat element = ElementFormat::u8;
  std::uint8_t swizzle_bytes = 16;
};

}  // namespace warplab::sim
