// Why one kernel is slower than another. docs/students/model.md explains each cause.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warplab::sim {

enum class Cause : std::uint8_t {
  printing,
  repeated_work,
  spills,
  doubles,
  constant_replays,
  atomic_contention,
  tail_warps,
  uncoalesced,
  small_grid,
  small_blocks,
  divergence,
  slow_warp,
  imbalance,
  bank_conflicts,
  global_table,
  extra_passes,
  reloads,
  thread_overhead,
  narrow_access,
  instructions,
};

inline constexpr std::array<std::string_view, static_cast<std::size_t>(Cause::instructions) + 1>
    kCauseNames{"printf",           "repeated-work",     "spills",        "doubles",
                "constant-replays", "atomic-contention", "tail-warps",    "uncoalesced",
                "small-grid",       "small-blocks",      "divergence",    "slow-warp",
                "imbalance",        "bank-conflicts",    "global-table",  "extra-passes",
                "reloads",          "thread-overhead",   "narrow-access", "instructions"};
static_assert(!kCauseNames.back().empty(), "each cause needs a name");

inline std::string_view name_of(Cause cause) {
  return kCauseNames[static_cast<std::size_t>(cause)];
}

}  // namespace warplab::sim
