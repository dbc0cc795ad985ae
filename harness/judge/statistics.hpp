#pragma once

#include <vector>

namespace warplab {

// A median, and an interval that holds the true one about 19 times in 20.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;

  bool straddles(double limit) const { return low <= limit && limit < high; }
};

// Assumes nothing about the samples' distribution. There must be at least one.
Estimate estimate(std::vector<double> samples);

}  // namespace warplab
