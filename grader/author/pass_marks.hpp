// Where to put the pass marks of an exercise.
#pragma once

#include <algorithm>
#include <cmath>

#include "harness/judge/verdict.hpp"

namespace warplab {

// A slow solution shows its lesson if a pass mark fits between it and the reference, clear of both.
inline bool is_slow_enough(double slow_ratio) { return slow_ratio >= 1.15 * kMargin; }

// Halfway to the slow solution's ratio, which then earns little. Without one, 0 gives the usual
// marks.
inline TimedCase suggested_marks(Size size, double slow_ratio) {
  if (!is_slow_enough(slow_ratio)) return {std::move(size), 1.5, 4};
  const double pass = std::clamp(std::floor(20 * std::sqrt(slow_ratio)), 23.0, 40.0) / 20;
  return {std::move(size), pass,
          std::round(10 * std::clamp(slow_ratio, 1.3 * pass, 4 * pass)) / 10};
}

}  // namespace warplab
