// Cuts a kernel's machine code into runs of instructions that execute equally often.
#pragma once

#include "simulator/model/machine_code.hpp"

namespace warplab::sim {

struct BasicBlock {
  std::vector<MachineInstruction> instructions{};
  unsigned loop_depth = 0;
  bool starts_loop = false;
  bool loops_back = false;
};

// In the order of the code. A barrier ends a block. What ptxas adds for rare cases is left out,
// such as a division's slow path, and a routine that it always calls is copied to the call.
std::vector<BasicBlock> basic_blocks_of(const KernelCode& code);

}  // namespace warplab::sim
