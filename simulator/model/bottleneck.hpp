// What holds a call back, judged against a faster call that does the same job.
#pragma once

#include <map>
#include <optional>

#include "simulator/model/cause.hpp"
#include "simulator/model/profile.hpp"

namespace warplab::sim {

// A call's launches, taken together.
struct CallTotals {
  explicit CallTotals(const Profile& profile);

  double microseconds;
  double threads = 0;
  double dram_bytes = 0;
  Counters all;
  std::map<int, Counters> lines;
  LaunchProfile longest;  // which gives the call its shape
};

struct Bottleneck {
  Cause cause;
  std::optional<int> line;  // where it is worst; none if the launch's shape is to blame
};

Bottleneck find_bottleneck(const CallTotals& call, const CallTotals& reference, const Card& card);

}  // namespace warplab::sim
