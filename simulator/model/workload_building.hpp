// Puts a launch's workload together from the recorded blocks and the model of L2.
#pragma once

#include "simulator/engine/threads.hpp"
#include "simulator/model/follower.hpp"
#include "simulator/model/launch_counts.hpp"
#include "simulator/model/usage.hpp"

namespace warplab::sim {

struct BuiltWorkload {
  Workload work;
  std::vector<InstructionUse> usage;
  std::vector<FollowedSegment> followed;
};

// The code must have machine code. It takes the sample and the blocks' costs out of the counts.
BuiltWorkload build_workload(const Launch& launch, const CodeMap& code, LaunchCounts& counts,
                             double printf_calls);

// Until this is called, every line that misses L1 hits L2.
void charge_device_memory(BuiltWorkload& built, const Launch& launch, const CodeMap& code,
                          const MemoryTraffic& traffic, const LaunchCounts& counts);

}  // namespace warplab::sim
