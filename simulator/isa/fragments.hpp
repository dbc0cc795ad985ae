// How the tensor cores' matrices are spread over the registers of a warp.
#pragma once

#include <algorithm>
#include <cstdint>

#include "simulator/isa/lanes.hpp"

namespace warplab::sim {

enum class MatrixElement : std::uint8_t { s8, u8, f16, bf16, tf32, f32, s32, f64 };

struct Position {
  unsigned row = 0;
  unsigned column = 0;
};

struct Fragment {
  enum class Role : std::uint8_t { left, right, sums };

  Role role = Role::left;
  MatrixElement element = MatrixElement::f16;
  std::uint16_t rows = 0;
  std::uint16_t columns = 0;

  unsigned element_bytes() const {
    return element <= MatrixElement::u8     ? 1
           : element <= MatrixElement::bf16 ? 2
           : element == MatrixElement::f64  ? 8
                                            : 4;
  }
  unsigned in_register() const { return std::max(4 / element_bytes(), 1U); }
  unsigned in_lane() const { return unsigned{rows} * columns / kLanes; }
  unsigned registers() const { return in_lane() / in_register(); }

  // Of a lane's element. Each group of four lanes has a part of one row of a tile of eight, or of
  // one column in the right operand. The tiles follow each other down the matrix, and then across.
  Position position(unsigned lane, unsigned index) const {
    const unsigned run = role == Role::sums ? 2 : in_register();
    const unsigned tile = index / run;
    const unsigned along = lane % 4 * run + index % run;
    if (role == Role::right) {
      const unsigned tiles_down = rows / (4 * run);
      return {tile % tiles_down * 4 * run + along, tile / tiles_down * 8 + lane / 4};
    }
    const unsigned tiles_down = rows / 8U;
    return {tile % tiles_down * 8 + lane / 4, tile / tiles_down * 4 * run + along};
  }
};

inline constexpr unsigned kWarpgroupWarps = 4;

// The left operand is a descriptor, like the right one, or a warp's registers. The sums follow it.
enum WarpgroupInput : std::uint8_t { right_descriptor, adds_to_sums, left_operand };

// result = left x right + addend. The operation's inputs are their registers, in that order.
struct MatrixProduct {
  Fragment left{};
  Fragment right{};
  Fragment addend{};
  Fragment result{};
  bool saturates = false;
  std::uint8_t depth_at_once = 0;  // the sums are rounded after this many terms

  // These are for wgmma, in which each warp has 16 rows. Its inputs are those of WarpgroupInput.
  bool has_left_in_registers = false;
  bool is_left_transposed =
      false;  // in shared memory, so that k is not the index that runs fastest
  bool is_right_transposed = false;
  bool is_negated = false;

  unsigned multiplications() const { return unsigned{left.rows} * left.columns * right.columns; }
};

}  // namespace warplab::sim
