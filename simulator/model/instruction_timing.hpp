// What each instruction of a kernel needs of an SM.
#pragma once

#include "simulator/model/code_map.hpp"
#include "simulator/model/workload.hpp"

namespace warplab::sim {

// The instructions of the map's blocks, one block after another.
std::vector<TimedInstruction> time_instructions(const CodeMap& map, const Card& card);

// Whether the instruction takes the access of a PTX operation or, if it is a spill, makes its own.
bool takes_request(const MachineInstruction& instruction);

// S2R, which reads threadIdx and the like, counts too, as it does in Nsight Compute.
bool uses_load_store_unit(const TimedInstruction& instruction);

}  // namespace warplab::sim
