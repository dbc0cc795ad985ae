// Registers as an instruction's handler sees them: for all warps of a batch at once.
#pragma once

#include "simulator/isa/lanes.hpp"

namespace warplab::sim {

// 32 bits for each thread of a batch. A 64-bit value takes two in a row, the low half first.
struct Register {
  Row* rows = nullptr;

  // All ones, or 0 if every warp has the values in rows[0]. Work on such inputs is done only once.
  std::uint32_t varies = 0;

  // Names what an access found out about these values as addresses. Every write makes it 0.
  std::uint32_t analysis = 0;

  const Row& of(unsigned warp) const { return rows[warp & varies]; }

  void set_everywhere(std::uint32_t value) {
    *this = {rows};
    rows[0].fill(value);
  }

  // Gives each warp its own row, so that some lanes can be written.
  void spread(unsigned warps) {
    for (unsigned warp = 1; varies == 0 && warp < warps; ++warp) rows[warp] = rows[0];
    varies = ~0U;
    analysis = 0;
  }
};

// A function's own registers, a launch's constants, and those that belong to a batch.
enum class Bank : std::uint8_t { frame, constants, batch };

// The first constants. Each launch sets them.
enum LaunchRow : std::uint32_t {
  block_shape_x,
  grid_shape_x = block_shape_x + 3,
  dynamic_shared_size = grid_shape_x + 3,
  grid_workspace_low,  // of a cooperative launch
  grid_workspace_high,
  cluster_shape_x,
  cluster_size = cluster_shape_x + 3,
  is_cluster_launch,
  kLaunchRows
};

// Arguments and results of calls pass through the transfer rows.
enum BatchRow : std::uint32_t {
  thread_index_x,
  warp_index = thread_index_x + 3,
  block_index_x,
  sm_index = block_index_x + 3,
  cluster_rank,
  first_transfer
};
inline constexpr std::uint32_t kTransferRows = 128;

// An operand.
struct RegisterRef {
  std::uint32_t row = 0;  // in a frame, every register of the PTX has rows of its own
  Bank bank = Bank::frame;
  bool is_wide = false;
  std::uint32_t home = row;  // in its bank; rows that are never live together share one

  RegisterRef low() const { return {row, bank, false, home}; }
  RegisterRef high() const { return {row + 1, bank, false, home + 1}; }

  std::uint32_t packed() const { return home << 2 | static_cast<std::uint32_t>(bank); }
};

struct Banks : std::array<Register*, 3> {
  Register* find(std::uint32_t packed) const { return (*this)[packed & 3] + (packed >> 2); }
  static bool is_constant(std::uint32_t packed) { return Bank(packed & 3) == Bank::constants; }
  Register* find(RegisterRef ref) const { return find(ref.packed()); }
};

// The lanes that run an operation together, and what they can read.
struct Issue {
  Banks banks;
  unsigned first_warp;  // that has a lane
  unsigned last_warp;
  Masks masks;
  std::uint32_t first_local;  // of the running function's variables, in each thread's stack
  std::uint64_t clock;
};

}  // namespace warplab::sim
