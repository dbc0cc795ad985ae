#pragma once

#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// Makes a wgmma product at once. The step must have whole warpgroups. Throws Fault.
void multiply_in_warpgroups(const BatchStep& step, const Memory& memory);

}  // namespace warplab::sim
