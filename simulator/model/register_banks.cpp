#include "simulator/model/register_banks.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// An instruction may go on reading for this many cycles after its own. It fits matrix products.
constexpr double kSlackCycles = 2;

}  // namespace

double RegisterBanks::read_operands(const MachineInstruction& instruction, double cycles) {
  for (const auto& [operand, number, is_kept] : instruction.sources) {
    std::optional<unsigned>& kept = kept_[number % kBanks][operand % kOperands];
    if (kept != number) ++queued_[number % kBanks];
    kept = is_kept ? std::optional(number) : std::nullopt;
  }
  const double delay = std::max(std::ranges::max(queued_) - kSlackCycles - cycles, 0.0);
  idle(cycles + delay);
  return delay;
}

void RegisterBanks::idle(double cycles) {
  for (double& queued : queued_) queued = std::max(queued - cycles, 0.0);
}

}  // namespace warplab::sim
