// What a texture or surface object stands for.
#pragma once

#include <array>
#include <cstdint>

namespace warplab::sim {

// Texels in memory, row after row and then plane after plane. A layer or a cube's face is a plane.
struct Image {
  enum class Channel : std::uint8_t { is_signed, is_unsigned, floating };

  std::uint64_t address = 0;             // 0 once the object has been destroyed
  std::array<std::uint64_t, 3> sides{};  // at least 1 each
  std::uint64_t pitch = 0;
  unsigned channels = 1;
  unsigned channel_bytes = 4;
  Channel channel = Channel::floating;

  unsigned texel_bytes() const { return channels * channel_bytes; }
};

struct Texture {
  enum class Edge : std::uint8_t { wrap, clamp, mirror, border };

  Image image{};
  std::array<Edge, 3> edges{};
  std::array<float, 4> border{};
  bool interpolates = false;
  bool has_normalized_coordinates = false;
  bool normalizes_values = false;
};

}  // namespace warplab::sim
