#pragma once

#include <span>

#include "simulator/isa/program.hpp"

namespace warplab::sim {

// The handler of a matrix product, for whole warps. Each must have its own rows of the outputs.
void multiply_matrices(const Op& op, const Issue& issue, Register* unused);

// Whatever its elements, a wgmma product takes this many bytes of each row of a and column of b.
inline constexpr unsigned kWarpgroupRowBytes = 32;
using WarpgroupRow = std::array<std::uint8_t, kWarpgroupRowBytes>;

// The same for the four warps from `first_warp` on. `left` is empty if it is in their registers.
void multiply_for_warpgroup(const Op& op, const Issue& issue, unsigned first_warp,
                            std::span<const WarpgroupRow> left,
                            std::span<const WarpgroupRow> right);

}  // namespace warplab::sim
