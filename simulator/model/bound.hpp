// What bounds a launch, and so how far its modelled time can be trusted.
#pragma once

#include "simulator/model/profile.hpp"

namespace warplab::sim {

// Sets the profile's `bound` and `error` from the rest of it.
void name_bound(LaunchProfile& profile, const Card& card, double printing_microseconds);

// Such as "device memory", for a `bound` of "dram".
std::string_view describe_bound(std::string_view bound);

}  // namespace warplab::sim
