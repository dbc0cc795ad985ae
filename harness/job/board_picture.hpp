#pragma once

#include <string>

#include "harness/job/checker.hpp"

namespace warplab {

// The boards before, expected and actual, side by side, around one wrong element of the output.
std::string draw_boards(const Job& job, std::size_t output, std::size_t wrong_element,
                        const RangeReader& read);

}  // namespace warplab
