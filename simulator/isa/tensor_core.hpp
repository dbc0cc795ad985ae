#pragma once

#include "simulator/isa/program.hpp"

namespace warplab::sim {

// The handler of a matrix product, for whole warps. Each must have its own rows of the outputs.
void multiply_matrices(const Op& op, const Issue& issue, Register* unused);

}  // namespace warplab::sim
