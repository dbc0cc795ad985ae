#include <algorithm>
#include <bit>

#include "grader/report/html/pictures.hpp"
#include "grader/report/html/shapes.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr double kLaneHeight = 2.5;
constexpr double kStripGap = 8;
constexpr double kTimelineHeight = 64;
constexpr double kAxisHeight = 14;

double length_of(const sim::WarpTrace& trace) {
  double instructions = 0;
  for (const sim::LaneRun& run : trace.runs) instructions += run.instructions;
  return instructions;
}

bool looks_alike(const sim::LaneRun& a, const sim::LaneRun& b) {
  return a.working == b.working && a.instructions == b.instructions;
}

// A box for each run of neighbouring lanes in the mask.
std::string lanes_path(std::uint32_t mask, double x, double top, double width) {
  std::string path;
  for (int lane = 0; lane < 32; ++lane) {
    const int count = std::countr_one(mask >> lane);
    if (count > 0) path += Box{x, top + lane * kLaneHeight, width, count * kLaneHeight}.path();
    lane += count;
  }
  return path;
}

Markup draw_warp(const sim::WarpTrace& trace, double top, double scale) {
  constexpr double kHeight = 32 * kLaneHeight;
  std::string working;
  std::string waiting;
  Markup tips;
  double x = kPlotLeft;
  for (const sim::LaneRun& run : trace.runs) {
    const double width = run.instructions * scale;
    working += lanes_path(run.working, x, top, width);
    waiting += lanes_path(trace.lanes & ~run.working, x, top, width);
    const std::string tip = fmt::format("From line {}: {} lanes, {:.0f} instructions", run.line,
                                        std::popcount(run.working), run.instructions);
    tips += Markup::of("box_with_tip", {{"kind", "tip"},
                                        {"x", x},
                                        {"y", top},
                                        {"width", width},
                                        {"height", kHeight},
                                        {"tip", tip}});
    x += width;
  }
  Markup shapes =
      label("right", kPlotLeft - 8, top + kHeight / 2 + 4, fmt::format("warp {}", trace.warp));
  shapes += shape("pale", waiting);
  shapes += shape("solid", working);
  shapes += Box{kPlotLeft, top, x - kPlotLeft, kHeight}.drawn_as("frame");
  return shapes += tips;
}

Markup draw_axis(double y, const std::string& end) {
  Markup shapes = label("left", kPlotLeft, y + 6, "0");
  return shapes += label("right", kPlotLeft + kPlotWidth, y + 6, end);
}

Markup draw_sm(const sim::SmTimeline& timeline, unsigned slots, double top, double scale) {
  // Blocks whose warps have mostly ended make room for more than that many.
  std::vector<float> free_from(slots);
  for (const auto& [start, worked_until, end] : timeline.blocks) {
    const auto slot = std::ranges::min_element(free_from);
    (*slot > start ? free_from.emplace_back() : *slot) = end;
  }
  std::ranges::fill(free_from, 0);
  const double row = kTimelineHeight / static_cast<double>(free_from.size());

  std::string working;
  std::string waiting;
  for (const auto& [start, worked_until, end] : timeline.blocks) {
    const auto slot = std::min_element(free_from.begin(), free_from.end());
    *slot = end;
    const double y = top + row * static_cast<double>(slot - free_from.begin());
    // A sliver is left off, so that two blocks in a row do not look like one.
    const double right = std::max(end * scale - 1, (0.2 * start + 0.8 * end) * scale);
    const double middle = std::min(worked_until * scale, right);
    working += Box{kPlotLeft + start * scale, y, middle - start * scale, 0.85 * row}.path();
    if (right - middle > 0.5)
      waiting += Box{kPlotLeft + middle, y, right - middle, 0.85 * row}.path();
  }
  Markup shapes = label("right", kPlotLeft - 8, top + kTimelineHeight / 2 + 4,
                        fmt::format("no. {}", timeline.number));
  shapes += shape("solid", working);
  shapes += shape("hatched", waiting);
  return shapes += Box{kPlotLeft, top, kPlotWidth, kTimelineHeight}.drawn_as("frame");
}

}  // namespace

Markup draw_lane_map(const sim::Sketch& sketch) {
  double longest = 0;
  bool is_cut_short = false;
  for (const sim::WarpTrace& trace : sketch.warps) {
    longest = std::max(longest, length_of(trace));
    is_cut_short = is_cut_short || trace.is_cut_short;
  }
  if (longest == 0) return {};
  Markup shapes;
  double y = 1;
  const sim::WarpTrace* above = nullptr;
  for (const sim::WarpTrace& trace : sketch.warps) {
    if (above != nullptr && above->lanes == trace.lanes &&
        std::equal(above->runs.begin(), above->runs.end(), trace.runs.begin(), trace.runs.end(),
                   looks_alike))
      continue;
    above = &trace;
    shapes += draw_warp(trace, y, kPlotWidth / longest);
    y += 32 * kLaneHeight + kStripGap;
  }
  shapes += draw_axis(
      y, fmt::format("{:.0f} instructions{}", longest, is_cut_short ? ", and it goes on" : ""));
  return Markup::of("lane_map",
                    {{"kernel", sketch.kernel}, {"height", y + kAxisHeight}, {"shapes", shapes}});
}

Markup draw_timeline(const sim::Sketch& sketch, const sim::Card& card) {
  float last_end = 0;
  for (const sim::SmTimeline& timeline : sketch.timelines) {
    for (const sim::BlockSpan& block : timeline.blocks) last_end = std::max(last_end, block.back());
  }
  if (last_end <= 0 || sketch.block_slots == 0) return {};
  Markup shapes;
  double y = 1;
  for (const sim::SmTimeline& timeline : sketch.timelines) {
    shapes += draw_sm(timeline, sketch.block_slots, y, kPlotWidth / last_end);
    y += kTimelineHeight + kStripGap;
  }
  shapes += draw_axis(y, format_duration(last_end));
  return Markup::of(
      "timeline",
      {{"card", card.name},
       {"sms", card.sms},
       {"used", sketch.sms},
       {"extent", sketch.timelines_are_whole ? "" : "Only the grid's first blocks are shown."},
       {"height", y + kAxisHeight},
       {"shapes", shapes}});
}

}  // namespace warplab
