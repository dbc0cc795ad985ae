#include "grader/author/bench_chart.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr int kChartWidth = 720;
constexpr int kBarStart = 230;
constexpr int kLongestBar = 360;
constexpr int kLineHeight = 22;

// If no solution reaches this share of the limit, the limit's bar would dwarf all others.
constexpr double kLeastShareOfShownLimit = 0.2;

// The labels say the same, so nothing rests on colour.
const char* colour_of(const Figure& figure) {
  if (figure.is_fastest) return "#d55e00";
  if (figure.part == Part::reference) return "#0072b2";
  return figure.part == Part::rung || figure.part == Part::hopper_rung ? "#56b4e9" : "#999999";
}

std::string chart_row(const Figure& figure, double share_of_longest, const std::string& text,
                      int y) {
  const double length = std::max(1.0, kLongestBar * share_of_longest);
  return fmt::format(
      "<text x='{}' y='{}' text-anchor='end'>{}</text>"
      "<rect x='{}' y='{}' width='{:.1f}' height='16' fill='{}'/>"
      "<text x='{:.1f}' y='{}'>{}</text>\n",
      kBarStart - 8, y, escape_markup(label_of(figure)), kBarStart, y - 13, length,
      colour_of(figure), kBarStart + length + 6, y, text);
}

}  // namespace

std::string render_chart(const Benchmark& benchmark, const std::string& card) {
  std::string rows;
  int y = 0;
  bool shows_any_limit = false;
  for (const BenchmarkCase& timed : benchmark.cases) {
    if (!timed.has_all_rungs) continue;
    y += kLineHeight + 6;
    rows += fmt::format("<text x='12' y='{}' font-weight='bold'>{}, {}</text>\n", y,
                        escape_markup(benchmark.exercise), escape_markup(short_size(timed.size)));
    double largest_share = 0;
    for (const Figure& figure : timed.figures) {
      if (figure.part != Part::limit)
        largest_share = std::max(largest_share, share_of_limit(figure, timed));
    }
    const bool shows_limit = largest_share >= kLeastShareOfShownLimit;
    shows_any_limit |= shows_limit;
    if (shows_limit) largest_share = std::max(largest_share, 1.0);
    for (const Figure& figure : in_chart_order(timed)) {
      if (figure.part == Part::limit && !shows_limit) continue;
      const double share = share_of_limit(figure, timed);
      const std::string text = format_duration(figure.microseconds.median) +
                               (shows_limit ? fmt::format(", {:.0f}%", 100 * share) : "");
      rows += chart_row(figure, share / largest_share, text, y += kLineHeight);
    }
  }
  y += kLineHeight + 6;
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13' fill='#222222'>\n"
      "<rect width='100%' height='100%' rx='6' fill='#ffffff'/>\n{2}"
      "<text x='12' y='{3}' fill='#555555'>Longer is faster{5}. "
      "Measured on the {4}.</text>\n</svg>\n",
      kChartWidth, y + 14, rows, y, escape_markup(card),
      shows_any_limit ? ": speed as a share of the limit" : "");
}

}  // namespace warplab
