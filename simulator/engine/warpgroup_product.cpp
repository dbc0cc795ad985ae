#include "simulator/engine/warpgroup_product.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/engine/access.hpp"
#include "simulator/isa/tensor_core.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {
namespace {

constexpr unsigned kRowsOfWarp = 16;

// Where a matrix lies in shared memory: "Matrix Descriptor Format" in the PTX manual.
struct Descriptor {
  explicit Descriptor(std::uint64_t bits)
      : start(field(bits, 0)),
        leading_offset(field(bits, 16)),
        stride_offset(field(bits, 32)),
        swizzle_bytes(std::array{16U, 128U, 64U, 32U}[bits >> 62]) {
    if ((bits >> 49 & 7) != 0) throw Unsupported("a wgmma descriptor with a base offset");
  }

  static std::uint32_t field(std::uint64_t bits, unsigned first) {
    return (bits >> first & 0x3fff) * kPieceBytes;
  }

  // The address of one of the two pieces of a row, if k is the index that runs fastest.
  std::uint32_t piece_of_row(unsigned row, unsigned piece) const {
    return swizzled(start + row % 8 * swizzle_bytes + row / 8 * stride_offset +
                        piece * (swizzle_bytes == kPieceBytes ? leading_offset : kPieceBytes),
                    swizzle_bytes);
  }

  // Otherwise a piece has one k of eight rows.
  std::uint32_t piece_of_rows(unsigned eight, unsigned k) const {
    const unsigned in_stretch = swizzle_bytes / kPieceBytes;
    const auto [across, along] = swizzle_bytes == kPieceBytes
                                     ? std::pair(stride_offset, leading_offset)
                                     : std::pair(leading_offset, stride_offset);
    return swizzled(start + eight % in_stretch * kPieceBytes + eight / in_stretch * across +
                        k % 8 * swizzle_bytes + k / 8 * along,
                    swizzle_bytes);
  }

  std::uint32_t start;
  std::uint32_t leading_offset;
  std::uint32_t stride_offset;
  unsigned swizzle_bytes;
};

struct Operand {
  Region* region = nullptr;
  std::vector<Stretch> pieces{};  // two for each row
  std::vector<WarpgroupRow> rows{};
};

Operand read_operand(const Step& step, const Memory& memory, WarpgroupInput input, unsigned rows,
                     bool is_transposed) {
  const Descriptor descriptor(step.value(step.op->in[input], 0));
  Operand operand{.pieces = std::vector<Stretch>(std::size_t{2} * rows),
                  .rows = std::vector<WarpgroupRow>(rows)};
  for (unsigned i = 0; i < operand.pieces.size(); ++i)
    operand.pieces[i] = {is_transposed ? descriptor.piece_of_rows(i / 16, i % 16)
                                       : descriptor.piece_of_row(i / 2, i % 2),
                         kPieceBytes};
  const auto [lowest, highest] = std::ranges::minmax(operand.pieces, {}, &Stretch::offset);
  const Place place = locate_bytes(step, memory, 0, Space::shared, lowest.offset,
                                   highest.offset - lowest.offset + kPieceBytes);
  operand.region = place.region;
  for (std::size_t i = 0; i < operand.pieces.size(); ++i) {
    const std::uint8_t* const piece =
        place.region->data + (operand.pieces[i].offset += place.offset - lowest.offset);
    if (!is_transposed) std::memcpy(&operand.rows[i / 2][i % 2 * kPieceBytes], piece, kPieceBytes);
    for (std::size_t row = 0; is_transposed && row < 8; ++row)
      std::memcpy(&operand.rows[i / 16 * 8 + row][i % 16 * 2], piece + 2 * row, 2);
  }
  return operand;
}

}  // namespace

void multiply_in_warpgroups(const BatchStep& step, const Memory& memory) {
  const Op& op = *step.op;
  const MatrixProduct& product = op.product;
  for (const RegisterRef& ref : op.out) step.banks.find(ref)->spread(step.batch->warps);
  for (unsigned first = step.first_warp; first <= step.last_warp; first += kWarpgroupWarps) {
    const Step leader = step.of_warp(first);
    const Operand right = read_operand(leader, memory, right_descriptor, product.right.columns,
                                       product.is_right_transposed);
    const Operand left = product.has_left_in_registers ? Operand{}
                                                       : read_operand(leader, memory, left_operand,
                                                                      kWarpgroupWarps * kRowsOfWarp,
                                                                      product.is_left_transposed);
    for (Observer* observer : step.block().observers) {
      for (std::size_t warp = 0; warp < kWarpgroupWarps; ++warp) {
        const Step own = step.of_warp(first + warp);
        observer->on_bulk_access({own, 0, Kind::load, *right.region, right.pieces});
        const std::size_t share = left.pieces.size() / kWarpgroupWarps;
        if (share > 0)
          observer->on_bulk_access({own, 0, Kind::load, *left.region,
                                    std::span(left.pieces).subspan(warp * share, share)});
      }
    }
    multiply_for_warpgroup(op, step, first, left.rows, right.rows);
  }
  // As many as the same product takes with mma.sync, so that a budget means the same for both.
  step.block().cluster->instructions +=
      std::uint64_t{lane_count(step.warps)} * product.right.columns / 2;
}

}  // namespace warplab::sim
