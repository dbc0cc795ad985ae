#pragma once

#include "simulator/engine/threads.hpp"

namespace warplab::sim {

// Reads a texture, or reads or writes a surface. Throws Fault.
void use_texture(const BatchStep& step, const Memory& memory);

}  // namespace warplab::sim
