#include "grader/report/html/source_listing.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "grader/report/metric_text.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/text.hpp"
#include "simulator/model/call_totals.hpp"

namespace warplab {
namespace {

// Line 0 has what belongs to other files.
std::map<int, sim::LineCounters> costs_by_line(const Result& result) {
  std::map<int, sim::LineCounters> lines;
  if (!result.judgement.is_timed() || result.judgement.profiles.empty()) return lines;
  const sim::CallTotals call(result.judgement.profiles[telling_case(result)].yours);
  for (const sim::LineCounters& line : call.lines) {
    const bool is_own = std::filesystem::path(line.file).filename() == result.exercise.file_name();
    lines[is_own ? line.line : 0].add(line);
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
  std::map<int, sim::LineCounters> costs = costs_by_line(result);
  double microseconds = 0;
  for (const auto& [line, cost] : costs) microseconds += cost.microseconds;
  const Explanation why = explanation_of(result);

  Markup rows;
  int number = 0;
  for (const std::string& code : split_lines(replace_all(result.judgement.source, "\t", "    "))) {
    const sim::LineCounters& cost = costs[++number];
    const double share = microseconds > 0 ? cost.microseconds / microseconds : 0;
    const double percent = 100 * share;
    const Markup problems = problems_at(number, result, why);
    rows += Markup::of("line", {{"kind", problems.empty() ? "plain" : "blamed"},
                                {"percent", percent},
                                {"share", percent >= 0.5 ? fmt::format("{:.0f}%", percent) : ""},
                                {"number", number},
                                {"code", code},
                                {"remarks", remarks_on(cost, share)}});
    rows += problems;
  }
  if (rows.empty()) return {};
  return Markup::of(
      "listing",
      {{"file", result.exercise.file_name()},
       {"caption", microseconds > 0 ? "with each line's share of the modelled time." : ""},
       {"rows", rows}});
}

}  // namespace warplab
