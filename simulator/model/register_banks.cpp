#include "simulator/model/register_banks.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// An instruction may go on reading for this many cycles after its own. It fits matrix products.
constexpr double kSlackCycles = 2;

}  // namespace

double RegisterBanks::read_operands(const MachineInstruction& instruction, double cycles) {
  for (const auto& [operand, number, is_kept, is_in_address] : instruction.sources) {
    if (number >= kGeneralRegisters || is_in_address) continue;
    std::optional<unsigned>& kept = kept_[number % kBanks][operand % kOperands];
    // A register that is named twice is read once.
    const bool is_first =
        std::ranges::find(instruction.sources, number, &SourceRegister::number)->operand == operand;
    if (kept != number && is_first) ++queued_[number % kBanks];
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
