#include "grader/report/html/source_listing.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "grader/report/metric_text.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/text.hpp"
#include "simulator/model/bottleneck.hpp"

namespace warplab {
namespace {

std::map<int, sim::Counters> counters_by_line(const Result& result) {
  std::map<int, sim::Counters> lines;
  if (!result.judgement.is_timed() || result.judgement.profiles.empty()) return lines;
  for (const sim::LaunchProfile& launch :
       result.judgement.profiles[telling_case(result)].yours.launches) {
    for (const sim::LineCounters& line : launch.lines) {
      const bool is_own =
          std::filesystem::path(line.file).filename() == result.exercise.file_name();
      lines[is_own ? line.line : 0].add(line.counters);
    }
  }
  return lines;
}

Markup problems_at(int line, const Result& result, const Explanation& why) {
  Markup rows;
  for (const Finding& finding : result.judgement.findings) {
    if (finding.line != line || finding.file != result.exercise.file_name()) continue;
    rows += Markup::of("line_finding",
                       {{"kind", name_of(finding.kind)}, {"message", describe(finding)}});
  }
  if (why.line == line && !why.cause.empty())
    rows += Markup::of("line_finding", {{"kind", why.cause}, {"message", why.next}});
  return rows;
}

}  // namespace

Markup draw_counters(const sim::Profile& profile) {
  const sim::Counters totals = sim::CallTotals(profile).all;
  Markup rows;
  for (const sim::CounterInfo& counter : sim::kCounters) {
    if (totals.*counter.value == 0) continue;
    rows += Markup::of("counter", {{"name", counter.name},
                                   {"value", std::llround(totals.*counter.value)},
                                   {"unit", counter.unit},
                                   {"meaning", counter.meaning}});
  }
  return Markup::of("counters", {{"rows", rows}});
}

Markup draw_source_listing(const Result& result) {
  std::map<int, sim::Counters> counters = counters_by_line(result);
  double instructions = 0;
  for (const auto& [line, of_line] : counters) instructions += of_line.instructions;
  const Explanation why = explanation_of(result);

  Markup rows;
  int number = 0;
  for (const std::string& code : split_lines(replace_all(result.judgement.source, "\t", "    "))) {
    const sim::Counters& cost = counters[++number];
    const double percent = 100 * cost.instructions / std::max(instructions, 1.0);
    const Markup problems = problems_at(number, result, why);
    rows += Markup::of("line", {{"kind", problems.empty() ? "plain" : "blamed"},
                                {"percent", percent},
                                {"share", percent >= 0.5 ? fmt::format("{:.0f}%", percent) : ""},
                                {"number", number},
                                {"code", code},
                                {"remarks", remarks_on(cost)}});
    rows += problems;
  }
  if (rows.empty()) return {};
  return Markup::of(
      "listing",
      {{"file", result.exercise.file_name()},
       {"caption",
        instructions > 0
            ? "with each line's share of the instructions, as the simulator counted them."
            : ""},
       {"rows", rows}});
}

}  // namespace warplab
