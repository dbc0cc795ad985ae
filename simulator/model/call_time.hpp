// The time of one call of an exercise, from its part of the modelled clock.
#pragma once

#include "simulator/model/profile.hpp"

namespace warplab::sim {

// A profile's timeline is cut after this many entries.
inline constexpr std::size_t kMostKeptEntries = 400;

// On a GPU, a call is made while a kernel still empties the L2 cache, and is timed from that
// kernel's end. So the host has this head start.
double head_start_ns(const Card& card);

// Sets the profile's time, and the parts of it that are not within one launch. The call started at
// 0 and returned at `returned_ns`.
void time_call(Profile& profile, const Card& card, std::vector<TimelineEntry> timeline,
               double returned_ns);

}  // namespace warplab::sim
