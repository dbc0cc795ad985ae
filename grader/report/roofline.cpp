#include "grader/report/roofline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warplab {

Roofline::Roofline(const ProfileView& view)
    : bandwidth(view.card.memory_bytes_per_ns() / view.card.memory_efficiency) {
  const sim::Card& card = view.card;
  const sim::LaunchProfile& own = view.kernels.front().longest;
  const auto flop = [](const sim::Counters& c) { return c.flop + 2 * c.tensor_multiplications; };
  // A kernel on integers has no FLOP, so it is held against the rate at which SMs issue.
  const bool has_floats = flop(own.counters) > 0;
  constexpr double kIssuedLanes = 128;
  const double lanes = own.counters.tensor_multiplications > 0 ? card.tensor_lanes
                       : own.busy.shares[sim::fp64_pipe] > own.busy.shares[sim::fp32_pipe]
                           ? card.fp64_lanes
                           : card.fp32_lanes;
  operations = has_floats ? "FLOP" : "thread instructions";
  peak = (has_floats ? 2 * lanes : kIssuedLanes) * card.sms / card.cycle_ns();
  for (const bool is_reference : {false, true}) {
    const auto kernel =
        std::ranges::find(view.kernels, is_reference, &ProfiledKernel::is_reference);
    if (kernel == view.kernels.end()) continue;
    const sim::LaunchProfile& launch = kernel->longest;
    const double work =
        std::max(has_floats ? flop(launch.counters) : launch.counters.active_lanes, 1.0);
    points.push_back(
        {is_reference, work / std::max(launch.dram_bytes, 1.0), work / launch.microseconds / 1e3});
  }
}

double Roofline::x_of(double intensity) {
  return std::clamp((std::log10(intensity) - kLeastIntensity) / (kMostIntensity - kLeastIntensity),
                    0.0, 1.0);
}

double Roofline::y_of(double rate) const {
  return std::clamp(1 + std::log10(rate / peak) / kRateDecades, 0.0, 1.0);
}

std::string Roofline::describe() const {
  const Point& own = points.front();
  const double ridge = peak / bandwidth;
  const double share = own.rate / roof_at(own.intensity);
  constexpr double kNearRoof = 0.6;
  const bool is_memory_bound = own.intensity < ridge;
  return fmt::format(
      "It does {:.3g} {} for each byte of device memory, which is its Arithmetic Intensity. "
      "That is {} than the {:.0f} that this GPU can do while it moves a byte, "
      "so at best it is limited by {}. It runs at {} of that best speed{}.",
      own.intensity, operations, is_memory_bound ? "less" : "more", ridge,
      is_memory_bound ? "memory" : "arithmetic",
      share < 0.01 ? "under 1%" : fmt::format("{:.0f}%", 100 * share),
      share < kNearRoof ? ", so something else holds it back" : "");
}

}  // namespace warplab
