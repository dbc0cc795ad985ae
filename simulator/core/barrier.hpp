// __syncthreads and its relatives.
#pragma once

#include "simulator/core/observer.hpp"

namespace warplab::sim {

// Counts the step's lanes in. Their path is already waiting, or past a barrier that does not wait.
void arrive_at_barrier(const Step& step, const Observers& observers);

// Threads that end count as having arrived, which may open a barrier.
void release_barriers(Block& block, const Observers& observers);

// For a block in which every thread waits for another.
[[noreturn]] void report_deadlock(Block& block);

}  // namespace warplab::sim
