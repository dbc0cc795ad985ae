// An FMA can need more operands from one bank of the register file than it delivers in a cycle.
#pragma once

#include <array>
#include <optional>

#include "simulator/model/machine_code.hpp"

namespace warplab::sim {

// Even registers are in one bank and odd ones in the other. Each delivers one operand in a cycle.
class RegisterBanks {
 public:
  // Returns the cycles by which it holds up the scheduler, beyond the `cycles` that it takes
  // anyway.
  double read_operands(const MachineInstruction& instruction, double cycles);

  void idle(double cycles);

 private:
  static constexpr unsigned kBanks = 2;
  static constexpr unsigned kOperands = 3;

  std::array<double, kBanks> queued_{};
  std::array<std::array<std::optional<unsigned>, kOperands>, kBanks> kept_{};
};

}  // namespace warplab::sim
