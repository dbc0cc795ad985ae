// Shuffles, votes and __syncwarp: operations at which the lanes named in a mask meet.
#pragma once

#include "simulator/core/observer.hpp"

namespace warplab::sim {

// Runs every waiting collective whose lanes have all arrived, and makes those lanes ready.
void complete_collectives(Warp& warp, const Observers& observers);

// For a path whose collective can never complete.
[[noreturn]] void report_stuck_collective(Warp& warp, const Path& path);

}  // namespace warplab::sim
