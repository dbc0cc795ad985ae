// Why a kernel is slow. causes.cpp has a row for each, and docs/students/model.md explains them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warplab::sim {

// If two save about as much, the earlier is named: a fault comes before a new way to do the work.
enum class Cause : std::uint8_t {
  printing,
  repeated_work,
  spills,
  doubles,
  constant_replays,
  atomic_contention,
  global_sum,
  tail_warps,
  uncoalesced,
  bank_conflicts,
  small_grid,
  imbalance,
  last_wave,
  small_blocks,
  divergence,
  slow_warp,
  division,
  global_table,
  low_occupancy,
  extra_copies,
  host_calls,
  no_overlap,
  many_launches,
  extra_passes,
  narrow_access,
  thread_overhead,
  serial_loads,
  loop_overhead,
  reloads,
  barriers,
  instructions,
};

inline constexpr std::array<std::string_view, static_cast<std::size_t>(Cause::instructions) + 1>
    kCauseNames{"printf",           "repeated-work",     "spills",        "doubles",
                "constant-replays", "atomic-contention", "global-sum",    "tail-warps",
                "uncoalesced",      "bank-conflicts",    "small-grid",    "imbalance",
                "last-wave",        "small-blocks",      "divergence",    "slow-warp",
                "division",         "global-table",      "occupancy",     "extra-copies",
                "host-calls",       "no-overlap",        "many-launches", "extra-passes",
                "narrow-access",    "thread-overhead",   "serial-loads",  "loop-overhead",
                "reloads",          "barriers",          "instructions"};
static_assert(!kCauseNames.back().empty(), "each cause needs a name");

inline std::string_view name_of(Cause cause) {
  return kCauseNames[static_cast<std::size_t>(cause)];
}

}  // namespace warplab::sim
