#include "grader/author/bench_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

// Bytes a second mean something only where memory is the limit.
std::string rate_of(const Figure& figure, const BenchmarkCase& timed, const Exercise& exercise) {
  const double seconds = figure.microseconds.median / 1e6;
  if (!exercise.counts.empty())
    return fmt::format("{:.2e} {}/s", timed.product / seconds, exercise.counts);
  const auto is_near_copy = [&](const Figure& one) {
    return one.is_fastest && share_of_limit(one, timed) >= 0.5;
  };
  if (limit_of(timed).name != "copy" || std::ranges::none_of(timed.figures, is_near_copy))
    return "";
  return fmt::format("{:.0f} GB/s", timed.bytes / seconds / 1e9);
}

std::string table_row(const Figure& figure, const BenchmarkCase& timed, const Exercise& exercise) {
  const double time = figure.microseconds.median;
  const Figure& limit = limit_of(timed);
  const Figure* peer = fastest_peer_of(timed);
  return fmt::format(
      "| {} | {} | `{}`{} | {} | {} | {:.1f}% of `{}` | {} |\n", exercise.id(),
      short_size(timed.size), figure.name, figure.part == Part::hopper_rung ? ", Hopper only" : "",
      format_duration(time), rate_of(figure, timed, exercise), 100 * share_of_limit(figure, timed),
      limit.name,
      peer != nullptr ? fmt::format("{:.3f}x `{}`", peer->microseconds.median / time, peer->name)
                      : "");
}

}  // namespace

std::string render_ladder(const Benchmark& benchmark, const Exercise& exercise) {
  std::string text;
  for (const BenchmarkCase& timed : benchmark.cases) {
    text += fmt::format("\n{}, {}\n", benchmark.exercise, short_size(timed.size));
    for (const Figure& figure : in_chart_order(timed)) {
      const std::string rate = rate_of(figure, timed, exercise);
      text += fmt::format("  {:<32} {:>9} {:>6.1f}% of the limit{}\n", label_of(figure),
                          format_duration(figure.microseconds.median),
                          100 * share_of_limit(figure, timed), rate.empty() ? "" : "  " + rate);
    }
  }
  for (const std::string& note : benchmark.notes) text += fmt::format("  {}\n", note);
  return printable(text);
}

std::string render_fastest_table(const BenchRun& run, const std::vector<Exercise>& exercises) {
  std::string text = fmt::format(
      "Measured on the {}, with {}.\n\n"
      "| Exercise | Size | Fastest | Time | Rate | Speed against the limit | Against the peer |\n"
      "|---|---|---|---|---|---|---|\n",
      run.card, run.toolkit);
  for (const Exercise& exercise : exercises) {
    const Benchmark* benchmark = find_benchmark(run, exercise);
    if (benchmark == nullptr) continue;
    for (const BenchmarkCase& timed : benchmark->cases) {
      for (const Figure& figure : timed.figures) {
        if (figure.is_fastest || &figure == fastest_for_hopper_of(timed))
          text += table_row(figure, timed, exercise);
      }
    }
  }
  return text;
}

}  // namespace warplab
