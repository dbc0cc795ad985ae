#pragma once

#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// Makes each lane's copy at once, and gives the lane its number of bytes. Throws Fault.
void make_bulk_copies(const BatchStep& step, const Memory& memory);

}  // namespace warplab::sim
