#include "grader/report/html/ladder_bars.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

struct SpeedBar {
  std::string label;
  const char* kind;
  double ratio;  // of its time to the reference's
  double microseconds;
};

const BenchmarkCase* published_case(const BenchRun& published, const Exercise& exercise,
                                    std::size_t timed_case) {
  const Benchmark* benchmark = find_benchmark(published, exercise);
  if (benchmark == nullptr) return nullptr;
  for (const BenchmarkCase& timed : benchmark->cases) {
    if (timed.size == exercise.timed[timed_case].size.describe()) return &timed;
  }
  return nullptr;
}

Markup draw_bars(std::vector<SpeedBar> bars, const char* title, const std::string& caption) {
  std::ranges::stable_sort(bars, std::greater(), &SpeedBar::ratio);
  Markup rows;
  for (const SpeedBar& bar : bars) {
    rows += Markup::of(
        "bar",
        {{"kind", bar.kind},
         {"label", bar.label},
         {"percent", 100 * bars.back().ratio / bar.ratio},
         {"value", fmt::format("{}, {:.2f}x", format_duration(bar.microseconds), bar.ratio)}});
  }
  return Markup::of("bars", {{"title", title}, {"caption", caption}, {"rows", rows}});
}

// Apart from the student's, since they are from another run.
Markup draw_published_bars(const BenchmarkCase& timed, const std::string& card) {
  const auto reference = std::ranges::find(timed.figures, Part::reference, &Figure::part);
  if (reference == timed.figures.end()) return {};
  std::vector<SpeedBar> bars;
  for (const Figure& figure : in_chart_order(timed)) {
    const double time = figure.microseconds.median;
    bars.push_back({label_of(figure), figure.part == Part::limit ? "limit" : "published",
                    time / reference->microseconds.median, time});
  }
  return Markup::of(
      "folded",
      {{"summary", "How far the course's own solutions go"},
       {"body", draw_bars(bars, "The ladder", "as measured earlier on the " + card + '.')}});
}

}  // namespace

Markup draw_ladder_bars(const Result& result, std::size_t timed_case, const BenchRun& published) {
  const Timing& timing = result.judgement.timings[timed_case];
  const auto own = [&](const char* label, const char* kind, double time) {
    return SpeedBar{label, kind, time / timing.reference, time};
  };
  const double limit = pass_mark(result, timed_case) * timing.reference;
  std::vector<SpeedBar> bars{
      own("naive", "own", timing.naive), own("reference", "own", timing.reference),
      own("You are here \u25b6", "yours", timing.yours), own("the pass mark", "limit", limit)};
  if (result.exercise.naive_rung.empty()) bars.erase(bars.begin());
  if (timing.fastest > 0 && !result.exercise.fastest_rung.empty())
    bars.push_back(own("fastest", "own", timing.fastest));
  Markup chart = draw_bars(
      bars, "Speed",
      fmt::format("with {}, {} in this run. A longer bar is faster. {}", timing.size,
                  name_of(result.judgement.basis),
                  timing.yours <= limit
                      ? "Yours is past the pass mark."
                      : fmt::format("At {:.2f} times its speed, yours would reach the pass mark.",
                                    timing.yours / limit)));
  if (const BenchmarkCase* timed = published_case(published, result.exercise, timed_case))
    chart += draw_published_bars(*timed, published.card);
  return chart;
}

}  // namespace warplab
