#pragma once

#include "simulator/ptx/syntax.hpp"

namespace warplab::sim::ptx {

// Adds a separately compiled file to a module.
void link(Module& whole, Module part);

}  // namespace warplab::sim::ptx
