// How much of a file's kernels the sizes so far have exercised.
#pragma once

#include <string>
#include <vector>

#include "simulator/checks/landmark.hpp"

namespace warplab {

struct CodeCoverage {
  std::vector<sim::Landmark> landmarks{};
  bool has_asked_for_sms = false;  // so that its grid may depend on their number

  // Takes in those of another run of the same library. A run with no launch has none.
  void add(const std::vector<sim::Landmark>& more);

  // Whether every line has run, and every loop with a barrier has been repeated twice, in blocks
  // that were checked for races.
  bool is_complete() const;

  // For the sheet: the lines that never ran, and the loops that never went round again.
  std::vector<std::string> describe_gaps() const;
};

}  // namespace warplab
