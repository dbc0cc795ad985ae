#include "harness/judge/code_coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace warplab {
namespace {

// Each instance of a template has its own landmarks, and a line counts as its best instance does.
std::map<int, sim::Landmark::Extent> extents_by_line(const std::vector<sim::Landmark>& landmarks,
                                                     bool of_loops) {
  std::map<int, sim::Landmark::Extent> extents;
  for (const sim::Landmark& landmark : landmarks) {
    if (landmark.is_loop == of_loops)
      extents[landmark.line] = std::max(extents[landmark.line], landmark.in_any_block);
  }
  return extents;
}

// "line 7" or "lines 7 to 12, 20", or empty if no line has that extent.
std::string name_lines(const std::map<int, sim::Landmark::Extent>& extents,
                       sim::Landmark::Extent wanted, bool joins_neighbours) {
  std::vector<std::pair<int, int>> spans;
  bool is_span_open = false;
  for (const auto& [line, extent] : extents) {
    if (extent == wanted && is_span_open) {
      spans.back().second = line;
    } else if (extent == wanted) {
      spans.emplace_back(line, line);
    }
    is_span_open = joins_neighbours && extent == wanted;
  }
  if (spans.empty()) return "";
  std::vector<std::string> parts;
  parts.reserve(spans.size());
  for (const auto& [first, last] : spans)
    parts.push_back(first == last ? fmt::to_string(first) : fmt::format("{} to {}", first, last));
  return fmt::format("line{} {}", spans.front().first == spans.back().second ? "" : "s",
                     fmt::join(parts, ", "));
}

}  // namespace

void CodeCoverage::add(const std::vector<sim::Landmark>& more) {
  if (landmarks.empty()) landmarks = more;
  if (landmarks.size() != more.size()) return;
  for (std::size_t i = 0; i < more.size(); ++i) {
    sim::Landmark& own = landmarks[i];
    own.in_any_block = std::max(own.in_any_block, more[i].in_any_block);
    own.in_checked_block = std::max(own.in_checked_block, more[i].in_checked_block);
  }
}

bool CodeCoverage::is_complete() const {
  return std::ranges::all_of(landmarks, [](const sim::Landmark& landmark) {
    return landmark.in_checked_block == sim::Landmark::Extent::complete;
  });
}

std::vector<std::string> CodeCoverage::describe_gaps() const {
  using enum sim::Landmark::Extent;
  std::vector<std::string> gaps;
  const std::string lines = name_lines(extents_by_line(landmarks, false), not_reached, true);
  if (!lines.empty())
    gaps.push_back(
        fmt::format("No size reached {}, so that code is untested. This costs no points.", lines));
  const std::string loops = name_lines(extents_by_line(landmarks, true), entered, false);
  if (!loops.empty()) {
    gaps.push_back(fmt::format(
        "No size repeated the loop around the barrier on {}, so a race between its rounds would "
        "not show. This costs no points.",
        loops));
  }
  return gaps;
}

}  // namespace warplab
