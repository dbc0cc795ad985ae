// Addressing and filtering, by the appendix "Texture Fetching" of NVIDIA's programming guide.
#include "simulator/engine/sampler.hpp"

#include <fmt/format.h>

#include <cmath>

#include "simulator/engine/finding.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warplab::sim {
namespace {

using Coordinates = std::array<std::int64_t, 3>;
using Texel = std::array<std::uint32_t, 4>;

// One lane's use of an object.
class Sampler {
 public:
  Sampler(const Step& step, unsigned lane, const Memory& memory)
      : step_(step), lane_(lane), geometry_(step.op->texture.geometry) {
    const std::uint64_t object = step.value(step.op->in[0], lane);
    texture_ = &memory.textures[object < memory.textures.size() ? object : 0];
    const Region* region = memory.nearest(texture_->image.address);
    if (region == nullptr || region->is_freed) {
      throw_fault(step, FindingKind::bad_pointer,
                  describe_thread(step, lane) +
                      " uses a texture or surface object that was never "
                      "created, has been destroyed, or whose memory has been freed.");
    }
    data_ = region->data + (texture_->image.address - region->address);
  }

  void read_texture() const {
    const Texel texel = step_.op->texture.use == TextureUse::fetch ? fetch() : sample();
    for (unsigned channel = 0; channel < texel.size(); ++channel)
      step_.set(step_.op->out[channel], lane_, texel[channel]);
  }

  // Its x is in bytes.
  void use_surface() const {
    const Op& op = *step_.op;
    const Image& image = texture_->image;
    const Coordinates wanted = whole_coordinates();
    const auto last = [&](unsigned axis) {
      return static_cast<std::int64_t>(axis == 0 ? image.sides[0] * image.texel_bytes() -
                                                       op.access_bytes()
                                                 : image.sides[axis] - 1);
    };
    Coordinates at;
    for (unsigned axis = 0; axis < 3; ++axis)
      at[axis] = std::max<std::int64_t>(std::min(wanted[axis], last(axis)), 0);
    const bool is_lost = last(0) < 0 || (at != wanted && op.texture.boundary != Boundary::clamp);
    if (is_lost && op.texture.boundary == Boundary::trap) {
      throw_fault(
          step_, FindingKind::out_of_bounds,
          fmt::format("{} uses byte {} of row {} of a surface that has {} rows of {} bytes. Check "
                      "both against the size before this access.",
                      describe_thread(step_, lane_), wanted[0], wanted[1], image.sides[1],
                      image.sides[0] * image.texel_bytes()));
    }
    for (std::size_t element = 0; element < op.elements; ++element) {
      std::uint8_t* const bytes = row_at(at) + at[0] + element * op.element_bytes;
      std::uint64_t value =
          op.out.empty() ? step_.value(op.in[kTextureOperands + element], lane_) : 0;
      if (!is_lost)
        op.out.empty() ? std::memcpy(bytes, &value, op.element_bytes)
                       : std::memcpy(&value, bytes, op.element_bytes);
      if (!op.out.empty()) step_.set(op.out[element], lane_, value);
    }
  }

 private:
  bool is_layered() const { return geometry_ == Geometry::lines || geometry_ == Geometry::planes; }

  // The layer comes first among the operands, and last here.
  std::uint32_t coordinate(unsigned axis) const {
    return step_.row(step_.op->in[1 + (is_layered() ? (axis + 1) % 3 : axis)])[lane_];
  }

  Coordinates whole_coordinates() const {
    Coordinates at;
    for (unsigned axis = 0; axis < 3; ++axis)
      at[axis] = static_cast<std::int32_t>(coordinate(axis));
    return at;
  }

  std::uint8_t* row_at(const Coordinates& at) const {
    return data_ + (at[2] * texture_->image.sides[1] + at[1]) * texture_->image.pitch;
  }

  bool is_inside(const Coordinates& at) const {
    return std::ranges::equal(at, texture_->image.sides, std::less<std::uint64_t>());
  }

  Texel texel_at(const Coordinates& at) const {
    const Image& image = texture_->image;
    const unsigned spare_bits = 32 - 8 * image.channel_bytes;
    const bool is_signed = image.channel == Image::Channel::is_signed;
    Texel texel{};
    for (std::size_t channel = 0; channel < image.channels; ++channel) {
      std::uint32_t& bits = texel[channel];
      std::memcpy(&bits, row_at(at) + at[0] * image.texel_bytes() + channel * image.channel_bytes,
                  image.channel_bytes);
      if (is_signed) bits = static_cast<std::int32_t>(bits << spare_bits) >> spare_bits;
      if (image.channel == Image::Channel::floating) {
        if (image.channel_bytes == 2) bits = std::bit_cast<std::uint32_t>(from_half(bits));
      } else if (texture_->normalizes_values) {
        const auto most = static_cast<float>(~0U >> spare_bits >> (is_signed ? 1 : 0));
        bits = std::bit_cast<std::uint32_t>(
            std::max(static_cast<float>(static_cast<std::int32_t>(bits)) / most, -1.0F));
      }
    }
    return texel;
  }

  Texel fetch() const {
    const Coordinates at = whole_coordinates();
    return is_inside(at) ? texel_at(at) : Texel{};
  }

  // Wrapping and mirroring need normalized coordinates.
  std::int64_t brought_inside(std::int64_t index, unsigned axis) const {
    const auto side = static_cast<std::int64_t>(texture_->image.sides[axis]);
    const Texture::Edge edge = texture_->edges[axis];
    if (edge == Texture::Edge::border) return index;
    if (edge == Texture::Edge::clamp || !texture_->has_normalized_coordinates ||
        geometry_ == Geometry::cube)
      return std::clamp<std::int64_t>(index, 0, side - 1);
    const std::int64_t period = edge == Texture::Edge::wrap ? side : 2 * side;
    const std::int64_t phase = (index % period + period) % period;
    return phase < side ? phase : period - 1 - phase;
  }

  // Turns a direction into normalized coordinates on the face that it points at, and returns that.
  static std::int64_t face_of_cube(std::array<double, 3>& point) {
    const auto [x, y, z] = point;
    const double longest = std::max({std::abs(x), std::abs(y), std::abs(z)});
    const unsigned axis = std::abs(z) == longest ? 2 : std::abs(y) == longest ? 1 : 0;
    const unsigned face = 2 * axis + (point[axis] < 0 ? 1 : 0);
    const std::array across{-z, z, x, x, x, -x};
    const std::array down{-y, -y, z, -z, -y, -y};
    point = {(across[face] / longest + 1) / 2, (down[face] / longest + 1) / 2, 0};
    return face;
  }

  Texel sample() const {
    constexpr std::array<unsigned, 6> kAxes{1, 2, 3, 1, 2, 2};
    const unsigned axes = kAxes[static_cast<std::size_t>(geometry_)];
    const Image& image = texture_->image;
    std::array<double, 3> point;
    for (unsigned axis = 0; axis < 3; ++axis) point[axis] = std::bit_cast<float>(coordinate(axis));
    Coordinates first{};
    if (is_layered())
      first[2] =
          static_cast<std::int64_t>(std::min<std::uint64_t>(coordinate(2), image.sides[2] - 1));
    if (geometry_ == Geometry::cube) first[2] = face_of_cube(point);

    // A weight has eight bits after the point.
    std::array<double, 3> weights{};
    for (unsigned axis = 0; axis < axes; ++axis) {
      double x = std::isnan(point[axis]) ? 0 : std::clamp(point[axis], -0x1p31, 0x1p31);
      if (texture_->has_normalized_coordinates || geometry_ == Geometry::cube)
        x *= static_cast<double>(image.sides[axis]);
      if (texture_->interpolates) x = std::floor((x - 0.5) * 256 + 0.5) / 256;
      first[axis] = static_cast<std::int64_t>(std::floor(x));
      weights[axis] = x - std::floor(x);
    }
    const auto corner = [&](unsigned which) {
      Coordinates at = first;
      for (unsigned axis = 0; axis < axes; ++axis)
        at[axis] = brought_inside(at[axis] + (which >> axis & 1), axis);
      return is_inside(at) ? texel_at(at) : std::bit_cast<Texel>(texture_->border);
    };
    if (!texture_->interpolates) return corner(0);

    std::array<double, 4> sums{};
    for (unsigned which = 0; which < 1U << axes; ++which) {
      double weight = 1;
      for (unsigned axis = 0; axis < axes; ++axis)
        weight *= (which >> axis & 1) != 0 ? weights[axis] : 1 - weights[axis];
      if (weight == 0) continue;
      const Texel texel = corner(which);
      for (unsigned channel = 0; channel < 4; ++channel)
        sums[channel] += weight * std::bit_cast<float>(texel[channel]);
    }
    Texel texel;
    for (unsigned channel = 0; channel < 4; ++channel)
      texel[channel] = std::bit_cast<std::uint32_t>(static_cast<float>(sums[channel]));
    return texel;
  }

  const Step& step_;
  unsigned lane_;
  Geometry geometry_;
  const Texture* texture_;
  std::uint8_t* data_;
};

}  // namespace

void use_texture(const BatchStep& step, const Memory& memory) {
  for (const unsigned warp : BitsOf{step.warps}) {
    const Step of_warp = step.of_warp(warp);
    for (const unsigned lane : BitsOf{of_warp.mask}) {
      const Sampler sampler(of_warp, lane, memory);
      step.op->texture.use <= TextureUse::fetch ? sampler.read_texture() : sampler.use_surface();
    }
  }
}

}  // namespace warplab::sim
