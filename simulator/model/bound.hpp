// What bounds a launch, and so how far its modelled time can be trusted.
#pragma once

#include "simulator/model/profile.hpp"

namespace warplab::sim {

// Sets the profile's `bound` and `error` from the rest of it.
void name_bound(LaunchProfile& profile, const Card& card);

bool is_bound_by_atomics(const LaunchProfile& profile);

// Such as "device memory", for a `bound` of "dram".
std::string_view describe_bound(std::string_view bound);

// At an H100's rate for 4,096 calls. It is a lower bound: with 65,536, each took 14 times as long.
double printing_microseconds(const LaunchProfile& profile);

}  // namespace warplab::sim
