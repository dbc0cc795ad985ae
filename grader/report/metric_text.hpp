#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "simulator/model/metrics.hpp"
#include "simulator/model/profile.hpp"

namespace warplab {

// Empty where the metric does not apply.
inline std::string format_metric(const sim::Metric& metric, const sim::Counters& counters) {
  const double value = metric.value(counters);
  if (value == 0) return "";
  if (metric.form == sim::Metric::Form::share) return fmt::format("{:.0f}%", 100 * value);
  return fmt::format("{:.{}f}", value, metric.form == sim::Metric::Form::tenths ? 1 : 0);
}

// Only what is worth a look: the main stall of a line that takes time, and what a line wastes.
inline std::string remarks_on(const sim::LineCounters& line, double time_share) {
  constexpr double kLeastShareWithStall = 0.05;
  const sim::Counters& c = line.counters;
  std::vector<std::string> remarks;
  if (time_share >= kLeastShareWithStall)
    remarks.push_back(fmt::format("mostly {}", line.stalls.main().key));
  for (const sim::Metric& metric : sim::kMetrics) {
    if (!metric.shows_waste(c)) continue;
    const auto [first, second] = metric.heading;
    remarks.push_back(fmt::format("{} {}{}{}", format_metric(metric, c), first,
                                  second.starts_with('/') ? "" : " ", second));
  }
  return fmt::format("{}", fmt::join(remarks, ", "));
}

}  // namespace warplab
