#include "simulator/engine/bulk_copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "simulator/engine/access.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warplab::sim {
namespace {

using Reduction = BulkCopy::Reduction;

template <class T>
T reduced(Reduction reduction, T old, T given) {
  if constexpr (std::is_integral_v<T>) {
    if (reduction == Reduction::and_) return old & given;
    if (reduction == Reduction::or_) return old | given;
    if (reduction == Reduction::xor_) return old ^ given;
    if (reduction == Reduction::add)
      return static_cast<T>(std::uint64_t(old) + std::uint64_t(given));
  }
  if (reduction == Reduction::add) return static_cast<T>(old + given);
  return reduction == Reduction::min ? std::min(old, given) : std::max(old, given);
}

void reduce_into(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes, Reduction reduction,
                 ElementFormat format) {
  const auto each = [&]<class T>(T, const auto& combine) {
    for (std::size_t at = 0; at < bytes; at += sizeof(T)) {
      std::array<T, 2> pair{};
      std::memcpy(pair.data(), to + at, sizeof(T));
      std::memcpy(&pair[1], from + at, sizeof(T));
      const auto result = static_cast<T>(combine(pair[0], pair[1]));
      std::memcpy(to + at, &result, sizeof(T));
    }
  };
  const auto plain = [&](auto old, auto given) { return reduced(reduction, old, given); };
  const auto through_double = [&](float (*value_of)(std::uint32_t), FloatFormat small) {
    each(std::uint16_t{}, [&](std::uint16_t old, std::uint16_t given) {
      return rounded(reduced<double>(reduction, value_of(old), value_of(given)), small);
    });
  };
  switch (format) {
    case ElementFormat::u8:
      return each(std::uint8_t{}, plain);
    case ElementFormat::u16:
      return each(std::uint16_t{}, plain);
    case ElementFormat::u32:
      return each(std::uint32_t{}, plain);
    case ElementFormat::s32:
      return each(std::int32_t{}, plain);
    case ElementFormat::u64:
      return each(std::uint64_t{}, plain);
    case ElementFormat::s64:
      return each(std::int64_t{}, plain);
    case ElementFormat::f32:
      return each(float{}, plain);
    case ElementFormat::f64:
      return each(double{}, plain);
    case ElementFormat::f16:
      return through_double(from_half, kHalf);
    case ElementFormat::bf16:
      return through_double(from_bfloat16, kBfloat16);
  }
}

// One lane's copy. Its near end is a tile in shared memory, and its other end is rows of that tile.
class Copy {
 public:
  Copy(const Step& step, unsigned lane, const Memory& memory)
      : step_(step),
        lane_(lane),
        memory_(memory),
        bulk_(step.op->bulk),
        element_(step.op->reduced_element) {
    if (bulk_.dimensions > 0) {
      find_rows_of_box(map_at(input(other_address)));
    } else if (tile_bytes_ = input(byte_count); tile_bytes_ > 0) {
      row_bytes_ = tile_bytes_;
      add_row(input(other_address), tile_bytes_, 0);
    }
  }

  std::uint64_t bytes() const { return tile_bytes_; }

  void make() {
    if (tile_bytes_ == 0) return;
    const auto address = static_cast<std::uint32_t>(input(near_address));
    const auto barrier = static_cast<std::uint32_t>(input(barrier_address));
    if (bulk_.reads_near_end) return store(address, barrier);
    if (other_ != nullptr) show(Kind::load, *other_, rows_, nullptr);
    if (!bulk_.is_multicast) return load(address, barrier);
    for (const unsigned rank : BitsOf{static_cast<std::uint16_t>(input(multicast_ranks))}) {
      const auto in_block = [&](std::uint32_t own) {
        return (own & ~kRankBits) | (rank + 1) << kRankShift;
      };
      load(in_block(address), in_block(barrier));
    }
  }

 private:
  std::uint64_t input(std::size_t index) const { return step_.value(step_.op->in[index], lane_); }

  TensorMap map_at(std::uint64_t address) const {
    TensorMap map;
    const bool is_reachable = space_of_generic(address) == Space::global;
    if (is_reachable)
      std::memcpy(&map, peek_memory(step_, memory_, lane_, address, sizeof map), sizeof map);
    if (!is_reachable || map.mark != TensorMap::kMark) {
      throw_fault(step_, FindingKind::bad_pointer,
                  describe_thread(step_, lane_) +
                      " starts a copy, but no tensor map is at that address in global or constant "
                      "memory. Check what cuTensorMapEncodeTiled returns, and pass the map as a "
                      "`const __grid_constant__ CUtensorMap`.");
    }
    if (map.dimensions != bulk_.dimensions) {
      throw_fault(
          step_, FindingKind::bad_pointer,
          fmt::format("{} starts a copy with {} coordinates, but its tensor map has {} dimensions.",
                      describe_thread(step_, lane_), bulk_.dimensions, map.dimensions));
    }
    return map;
  }

  // Only the parts that are inside the tensor. A load fills the rest of the tile with zeros.
  void find_rows_of_box(const TensorMap& map) {
    element_ = map.element;
    swizzle_bytes_ = map.swizzle_bytes;
    const std::int64_t element_bytes = bytes_of(map.element);
    const auto corner = [&](unsigned dimension) -> std::int64_t {
      return static_cast<std::int32_t>(input(first_coordinate + dimension));
    };
    if (corner(0) * element_bytes % kPieceBytes != 0) {
      throw_fault(step_, FindingKind::misaligned,
                  fmt::format("{} starts a copy of a box whose rows start at element {}. They must "
                              "start at a multiple of 16 bytes.",
                              describe_thread(step_, lane_), corner(0)));
    }
    const std::int64_t first = std::max<std::int64_t>(corner(0), 0);
    // An H100 stores the whole piece in which a row of the tensor ends.
    const std::uint64_t at_once = bulk_.reads_near_end ? kPieceBytes / element_bytes : 1;
    const auto length =
        static_cast<std::int64_t>((map.lengths[0] + at_once - 1) / at_once * at_once);
    const std::int64_t end = std::min(corner(0) + map.box[0], length);
    std::uint64_t rows = 1;
    for (unsigned dimension = 1; dimension < map.dimensions; ++dimension)
      rows *= map.box[dimension];
    row_bytes_ = map.box[0] * element_bytes;
    tile_bytes_ = rows * row_bytes_;
    for (std::uint64_t row = 0; row < rows && first < end; ++row) {
      std::uint64_t address = map.address + first * element_bytes;
      bool is_inside = true;
      for (std::uint64_t dimension = 1, rest = row; dimension < map.dimensions; ++dimension) {
        const std::uint64_t index =
            corner(dimension) + rest % map.box[dimension] * map.steps[dimension];
        rest /= map.box[dimension];
        is_inside = is_inside && index < map.lengths[dimension];
        address += index * map.pitches[dimension];
      }
      if (is_inside)
        add_row(address, (end - first) * element_bytes,
                row * pitch() + (first - corner(0)) * element_bytes);
    }
  }

  void add_row(std::uint64_t address, std::uint64_t bytes, std::uint64_t in_tile) {
    const Place place = locate_bytes(step_, memory_, lane_, bulk_.other_space, address, bytes);
    other_ = place.region;
    rows_.push_back({place.offset, bytes});
    rows_in_tile_.push_back(static_cast<std::uint32_t>(in_tile));
  }

  void show(Kind kind, Region& region, std::span<const Stretch> stretches,
            const std::uint8_t* barrier) const {
    for (Observer* observer : step_.warp->block->observers)
      observer->on_bulk_access({step_, lane_, kind, region, stretches, barrier});
  }

  const std::uint8_t* barrier_at(std::uint32_t address) const {
    return bulk_.has_barrier ? locate_bytes(step_, memory_, lane_, Space::shared, address, 8).data()
                             : nullptr;
  }

  // In shared memory, a row that is shorter than its swizzle is followed by a gap.
  std::uint64_t pitch() const { return std::max<std::uint64_t>(row_bytes_, swizzle_bytes_); }

  Place show_tile(Kind kind, std::uint32_t address, std::uint32_t barrier) const {
    const std::uint64_t bytes = tile_bytes_ / row_bytes_ * pitch();
    const Place tile = locate_bytes(step_, memory_, lane_, Space::shared, address, bytes);
    show(kind, *tile.region, std::array{Stretch{tile.offset, bytes}}, barrier_at(barrier));
    return tile;
  }

  // Calls move(bytes of the other end, bytes of the tile, count) for each piece of each row.
  template <class Move>
  void for_each_piece(const Place& tile, std::uint32_t address, const Move& move) const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const auto [offset, bytes] = rows_[row];
      for (std::uint32_t done = 0; done < bytes; done += kPieceBytes) {
        move(
            other_->data + offset + done,
            tile.data() + (swizzled(address + rows_in_tile_[row] + done, swizzle_bytes_) - address),
            std::min<std::size_t>(kPieceBytes, bytes - done));
      }
    }
  }

  void load(std::uint32_t address, std::uint32_t barrier) const {
    const Place tile = show_tile(Kind::store, address, barrier);
    if (row_bytes_ == pitch()) std::memset(tile.data(), 0, tile_bytes_);
    for (std::uint64_t done = 0; row_bytes_ < pitch() && done < tile_bytes_; done += kPieceBytes) {
      const auto place =
          static_cast<std::uint32_t>(done / row_bytes_ * pitch() + done % row_bytes_);
      std::memset(tile.data() + (swizzled(address + place, swizzle_bytes_) - address), 0,
                  kPieceBytes);
    }
    for_each_piece(tile, address,
                   [](const std::uint8_t* other, std::uint8_t* near, std::size_t bytes) {
                     bytes == kPieceBytes ? std::memcpy(near, other, kPieceBytes)
                                          : std::memcpy(near, other, bytes);
                   });
  }

  void store(std::uint32_t address, std::uint32_t barrier) const {
    const Place tile = show_tile(Kind::load, address, barrier);
    if (other_ == nullptr) return;
    const bool reduces = bulk_.reduction != Reduction::none;
    show(reduces ? Kind::atomic : Kind::store, *other_, rows_, barrier_at(barrier));
    for_each_piece(tile, address,
                   [&](std::uint8_t* other, const std::uint8_t* near, std::size_t bytes) {
                     reduces ? reduce_into(other, near, bytes, bulk_.reduction, element_)
                             : void(std::memcpy(other, near, bytes));
                   });
  }

  const Step& step_;
  unsigned lane_;
  const Memory& memory_;
  const BulkCopy& bulk_;
  ElementFormat element_;
  unsigned swizzle_bytes_ = kPieceBytes;
  std::uint64_t row_bytes_ = 0;
  std::uint64_t tile_bytes_ = 0;  // without the gaps
  Region* other_ = nullptr;       // null if the whole box lies outside its tensor
  std::vector<Stretch> rows_;
  std::vector<std::uint32_t> rows_in_tile_;  // where each starts, before the swizzle
};

}  // namespace

void make_bulk_copies(const BatchStep& step, const Memory& memory) {
  for (const unsigned warp : BitsOf{step.warps}) {
    const Step own = step.of_warp(warp);
    for (const unsigned lane : BitsOf{own.mask}) {
      Copy copy(own, lane, memory);
      copy.make();
      own.set(step.op->out[0], lane, copy.bytes());
      // So that the count of instructions follows the time that the copy takes.
      step.block().cluster->instructions += copy.bytes() / kPieceBytes;
    }
  }
}

}  // namespace warplab::sim
