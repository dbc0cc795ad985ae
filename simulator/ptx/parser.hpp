#pragma once

#include <string_view>

#include "simulator/ptx/syntax.hpp"

namespace warplab::sim::ptx {

// Throws Unsupported for text that it cannot read.
Module parse(std::string_view text);

}  // namespace warplab::sim::ptx
