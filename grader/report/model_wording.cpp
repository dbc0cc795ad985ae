#include "grader/report/model_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "simulator/model/bound.hpp"

namespace warplab {

std::string describe_model(const sim::Card& card) {
  return card.is_measured ? card.name
                          : card.name + ", from published figures that were not measured";
}

std::string describe_limits(const sim::LaunchProfile& launch) {
  if (launch.bound.empty()) return "";
  constexpr double kLeastShown = 0.1;
  std::vector<std::string> units;
  for (std::size_t unit = 0; unit < sim::kUnits; ++unit) {
    const double share = launch.busy.shares[unit];
    if (share >= kLeastShown)
      units.push_back(fmt::format("{} {:.0f}%", sim::kUnitNames[unit][1], 100 * share));
  }
  std::string text = fmt::format("It is bound by {}.", sim::describe_bound(launch.bound));
  if (!units.empty()) text += fmt::format(" Busy: {}.", fmt::join(units, ", "));
  if (launch.counters.global_load_sectors > 0) {
    text += fmt::format(" L1 serves {:.0f}% of the loaded sectors, and L2 {:.0f}% of the rest.",
                        100 * launch.l1_hit_rate, 100 * launch.l2_hit_rate);
  }
  return text + fmt::format(" The error bar is {:.0f}%.", 100 * launch.error);
}

}  // namespace warplab
