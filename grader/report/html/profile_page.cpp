#include "grader/report/html/profile_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "grader/report/html/shapes.hpp"
#include "grader/report/metric_text.hpp"
#include "grader/report/roofline.hpp"

namespace warplab {
namespace {

Markup draw_figures(const ProfileView& view) {
  Markup columns;
  for (const ProfiledKernel& kernel : view.kernels) {
    columns += Markup::of("kernel_column", {{"side", kernel.is_reference ? "reference" : "yours"},
                                            {"kernel", kernel.longest.kernel},
                                            {"launches", kernel.launches}});
  }
  Markup rows;
  std::string_view section;
  for (const ProfileFigure& figure : profile_figures()) {
    if (std::exchange(section, figure.section) != figure.section)
      rows += Markup::of("figure_section", {{"name", section}, {"span", view.kernels.size() + 2}});
    Markup cells;
    for (const ProfiledKernel& kernel : view.kernels)
      cells += Markup::of("figure_cell", {{"text", figure.text(kernel, view.card)}});
    rows += Markup::of("figure_row",
                       {{"name", figure.name}, {"cells", cells}, {"meaning", figure.meaning}});
  }
  rows += Markup::of("figure_section",
                     {{"name", "Warp State Statistics, in cycles for each issued instruction"},
                      {"span", view.kernels.size() + 2}});
  for (const std::size_t reason : stalls_to_show(view.kernels)) {
    Markup cells;
    for (const ProfiledKernel& kernel : view.kernels) {
      const double cycles = for_each_instruction(kernel.longest.stalls).cycles[reason];
      cells += Markup::of("figure_cell", {{"text", fmt::format("{:.1f}", cycles)}});
    }
    const auto [key, meaning] = sim::kStallNames[reason];
    rows += Markup::of(
        "figure_row",
        {{"name", key}, {"cells", cells}, {"meaning", fmt::format("The warp {}.", meaning)}});
  }
  return Markup::of("figures", {{"columns", columns}, {"rows", rows}});
}

Markup draw_roofline(const Roofline& roofline) {
  constexpr Box kPlot{50, 24, 330, 180};
  const auto x = [&](double intensity) {
    return kPlot.x + kPlot.width * Roofline::x_of(intensity);
  };
  const auto y = [&](double rate) { return kPlot.y + kPlot.height * (1 - roofline.y_of(rate)); };
  Markup shapes = kPlot.drawn_as("frame");
  for (int power = Roofline::kLeastIntensity; power <= Roofline::kMostIntensity; ++power) {
    shapes += label("centred", x(std::pow(10, power)), kPlot.y + kPlot.height + 16,
                    fmt::format("{:g}", std::pow(10, power)));
  }
  for (int power = 0; power <= Roofline::kRateDecades; ++power) {
    const double rate = roofline.peak / std::pow(10, power);
    shapes += label("right", kPlot.x - 6, y(rate) + 4, fmt::format("{:.0f}", rate));
  }
  const double ridge = roofline.peak / roofline.bandwidth;
  const double left = std::max(std::pow(10, Roofline::kLeastIntensity),
                               ridge / std::pow(10, Roofline::kRateDecades));
  shapes += shape(
      "wire", fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}H{:.1f}", x(left), y(roofline.roof_at(left)),
                          x(ridge), kPlot.y, kPlot.x + kPlot.width));
  for (const Roofline::Point& point : roofline.points) {
    const double half = point.is_reference ? 3 : 5;
    shapes += Box{x(point.intensity) - half, y(point.rate) - half, 2 * half, 2 * half}.drawn_as(
        point.is_reference ? "solid" : "waiting");
    shapes += label("centred", x(point.intensity), y(point.rate) + (point.is_reference ? -10 : 18),
                    point.is_reference ? "reference" : "yours");
  }
  return Markup::of(
      "roofline",
      {{"operations", roofline.operations}, {"caption", roofline.describe()}, {"shapes", shapes}});
}

Markup draw_timeline(const TimelineView& view) {
  if (view.rows.empty()) return {};
  constexpr double kLeft = 100;
  constexpr double kWidth = kPlotLeft + kPlotWidth - kLeft;
  constexpr double kRowHeight = 24;
  constexpr double kThinnest = 0.5;
  Markup shapes;
  double top = 4;
  for (const TimelineView::Row& row : view.rows) {
    shapes += label("right", kLeft - 8, top + 14, row.name);
    shapes += Box{kLeft, top, kWidth, kRowHeight - 6}.drawn_as("frame");
    // Many entries fall on one pixel, and a set draws those once.
    std::map<bool, std::set<std::string>> paths;  // by whether they are held up
    for (const Timeline::Entry* entry : row.entries) {
      const double from = kLeft + kWidth * view.position_of(entry->start_ns);
      const double to = kLeft + kWidth * view.position_of(entry->end_ns);
      paths[entry->engine == sim::Engine::host && entry->obstacle != sim::Obstacle::none].insert(
          Box{from, top, std::max(to - from - kThinnest, kThinnest), kRowHeight - 6}.path());
    }
    for (const auto& [is_held_up, boxes] : paths)
      shapes += shape(is_held_up ? "waiting" : "solid", fmt::format("{}", fmt::join(boxes, "")));
    top += kRowHeight;
  }
  Markup obstacles;
  for (const std::string& text : view.obstacles())
    obstacles += Markup::of("paragraph", {{"text", text}});
  return Markup::of("program_timeline", {{"caption", view.describe()},
                                         {"height", top},
                                         {"shapes", shapes},
                                         {"obstacles", obstacles}});
}

Markup draw_source_with_code(const ProfiledFile& file) {
  Markup rows;
  int number = 0;
  for (const ProfiledLine& line : file.lines) {
    const double percent = 100 * line.time_share;
    rows += Markup::of(
        "profiled_line",
        {{"percent", percent},
         {"share", percent >= 0.5 ? fmt::format("{:.0f}%", percent) : ""},
         {"number", ++number},
         {"code", line.text},
         {"remarks", remarks_on(line.cost, line.time_share)},
         {"machine", line.code.empty()
                         ? Markup()
                         : Markup::of("machine_code",
                                      {{"count", line.code.size()},
                                       {"code", fmt::format("{}", fmt::join(line.code, "\n"))}})}});
  }
  return Markup::of("listing", {{"file", file.name},
                                {"caption",
                                 "with each line's share of the time. Open a line "
                                 "to see its machine code."},
                                {"rows", rows}});
}

}  // namespace

std::string render_profile_page(const ProfileView& view) {
  Markup body;
  for (const std::string& text : view.paragraphs())
    body += Markup::of("paragraph", {{"text", text}});
  body += draw_timeline(TimelineView(view.timeline));
  body += draw_figures(view);
  body += draw_roofline(Roofline(view));
  for (const ProfiledFile& file : view.files) body += draw_source_with_code(file);
  return Markup::page(view.title, Markup::of("titled", {{"title", view.title}, {"body", body}}));
}

}  // namespace warplab
