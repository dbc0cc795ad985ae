// Why a warp does not issue its next instruction, in the words of Nsight Compute's metrics.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

namespace warplab::sim {

enum class Stall : std::uint8_t {
  selected,
  not_selected,
  wait,
  long_scoreboard,
  short_scoreboard,
  math_pipe_throttle,
  mio_throttle,
  lg_throttle,
  barrier,
  branch_resolving,
  dispatch_stall,
  drain,
  gmma,
};

struct StallName {
  std::string_view key;
  std::string_view meaning;  // completes "The warp ..."
};

inline constexpr std::array<StallName, static_cast<std::size_t>(Stall::gmma) + 1> kStallNames{{
    {"selected", "issues an instruction"},
    {"not_selected", "is ready, but its scheduler picks another"},
    {"wait", "waits a fixed few cycles for an earlier instruction's result"},
    {"long_scoreboard", "waits for a load from global or local memory, or for a barrier object"},
    {"short_scoreboard", "waits for shared or constant memory, a shuffle or a special function"},
    {"math_pipe_throttle", "waits for a busy arithmetic pipe"},
    {"mio_throttle", "waits for room in the queue to shared memory and the special functions"},
    {"lg_throttle", "waits for room in the queue to global and local memory"},
    {"barrier", "waits at a barrier for the other warps of its block"},
    {"branch_resolving", "waits for the target of a branch"},
    {"dispatch_stall", "waits for its operands to be read from the registers"},
    {"drain", "has ended, and waits for its stores to leave the SM"},
    {"gmma", "waits for its wgmma products"},
}};

// The cycles that warps spend on each reason.
struct Stalls {
  std::array<double, kStallNames.size()> cycles{};

  double& operator[](Stall reason) { return cycles[static_cast<std::size_t>(reason)]; }
  double operator[](Stall reason) const { return cycles[static_cast<std::size_t>(reason)]; }
  double total() const { return std::reduce(cycles.begin(), cycles.end()); }

  void add(const Stalls& other, double scale = 1) {
    for (std::size_t i = 0; i < cycles.size(); ++i) cycles[i] += scale * other.cycles[i];
  }

  // The reason with the most cycles. To issue is no stall.
  const StallName& main() const {
    return kStallNames[std::max_element(cycles.begin() + 1, cycles.end()) - cycles.begin()];
  }
};

}  // namespace warplab::sim
