// Which of the causes that were tried to name first.
#pragma once

#include <algorithm>

#include "simulator/model/call_totals.hpp"
#include "simulator/model/cause.hpp"

namespace warplab::sim {

// Puts the cause to name first in front, and the others after it, largest first. Of those that save
// about as much as any, the earliest in Cause is named.
template <class Tried>
void rank_causes(std::vector<Tried>& all, double Tried::*saving) {
  constexpr double kAboutAsMuch = 0.88;
  std::ranges::stable_sort(all, std::greater(), saving);
  if (all.empty()) return;
  const auto end_of_best = std::ranges::find_if(
      all, [&](const Tried& one) { return one.*saving < kAboutAsMuch * all.front().*saving; });
  const auto first = std::ranges::min_element(all.begin(), end_of_best, {}, &Tried::cause);
  std::rotate(all.begin(), first, first + 1);
}

struct Advice {
  Cause cause = Cause::instructions;
  std::string file{};
  int line = 0;  // 0 if the launch's shape or the host is to blame
  double saves_microseconds = 0;
};

// The one to name first, and then the others, largest first. Empty if nothing saves time.
std::vector<Advice> advise(const CallTotals& call);

// The same for a call that is slower than `reference`, which does the same job. This leaves out
// what holds the reference back as much. The first is `instructions` if no cause explains the gap.
std::vector<Advice> advise(const CallTotals& call, const CallTotals& reference);

}  // namespace warplab::sim
