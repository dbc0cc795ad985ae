// Follows values through a kernel's registers, to tell set-up from the work on each element.
#pragma once

#include "simulator/model/basic_blocks.hpp"
#include "simulator/model/workload.hpp"

namespace warplab::sim {

// One for each instruction, block after block. It reads the blocks in the order of the code, as if
// every branch fell through, so the answer is an estimate.
std::vector<Dependence> trace_dependences(const std::vector<BasicBlock>& blocks);

}  // namespace warplab::sim
