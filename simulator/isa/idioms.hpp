// Ways of synchronising that show in the code itself.
#pragma once

#include "simulator/isa/program.hpp"

namespace warplab::sim {

// Sets Op::is_poll and Function::guessed_masks, in a function that has been laid out.
void mark_idioms(std::vector<Op>& ops, Function& function);

}  // namespace warplab::sim
