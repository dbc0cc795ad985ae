// Threads that wait for a barrier object, for their cluster, or for the rest of their warpgroup.
#pragma once

#include "simulator/engine/observer.hpp"

namespace warplab::sim {

// Makes those of the batch's awaiting lanes ready whose wait is over. Returns whether there were
// any.
bool end_waits(Batch& batch);

void arrive_in_cluster(const BatchStep& step);

// For a cluster in which no thread can run. Either some waits expire, or this throws Fault.
void break_standstill(Cluster& cluster);

}  // namespace warplab::sim
