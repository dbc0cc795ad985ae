// Cuts a kernel's machine code into runs of instructions that execute equally often.
#pragma once

#include <optional>

#include "simulator/model/machine_code.hpp"

namespace warplab::sim {

struct BasicBlock {
  std::vector<MachineInstruction> instructions{};
  std::vector<std::uint32_t> successors{};
  unsigned loop_depth = 0;
  std::optional<std::uint32_t> loop{};  // the first block of the innermost loop around it
};

// In the order of the code. A barrier or a call ends a block. What ptxas adds for rare cases is
// left out, such as a division's slow path, and a routine that it always calls is copied to the
// call.
std::vector<BasicBlock> basic_blocks_of(const KernelCode& code);

}  // namespace warplab::sim
