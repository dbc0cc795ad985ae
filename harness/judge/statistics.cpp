#include "harness/judge/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace warplab {

Estimate estimate(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const std::size_t count = samples.size();
  // The number of samples below the true median is binomial, with deviation sqrt(count) / 2.
  const auto n = static_cast<double>(count);
  const auto outside = static_cast<std::size_t>(std::max(0.0, (n - 1) / 2 - 0.98 * std::sqrt(n)));
  return {.median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
          .low = samples[outside],
          .high = samples[count - 1 - outside]};
}

}  // namespace warplab
