// One row for each cause of slowness: what the model takes away to try it, and the words for it.
#pragma once

#include <span>
#include <string>

#include "simulator/model/call_totals.hpp"
#include "simulator/model/cause.hpp"

namespace warplab::sim {

struct Trial;

struct CauseRow {
  Cause cause;
  void (*take_away)(Trial& trial);  // null if the cause is not within one launch
  std::string (*fact)(const CallTotals& call, const Card& card);  // the figure that shows the cause
  std::string_view why;
  std::string_view advice;  // unless the exercise's lab.yaml has its own
};

// In the order of Cause.
std::span<const CauseRow> cause_rows();

inline const CauseRow& row_of(Cause cause) { return cause_rows()[static_cast<std::size_t>(cause)]; }

}  // namespace warplab::sim
