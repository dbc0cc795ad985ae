#include "grader/report/html/sheet_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grader/report/html/ladder_bars.hpp"
#include "grader/report/html/pictures.hpp"
#include "grader/report/html/source_listing.hpp"
#include "grader/report/model_wording.hpp"
#include "grader/report/sheet_wording.hpp"
#include "harness/course/installation.hpp"
#include "harness/finding/wording.hpp"
#include "simulator/model/call_totals.hpp"

namespace warplab {
namespace {

Markup text_as(std::string_view fragment, const std::string& text) {
  return text.empty() ? Markup() : Markup::of(fragment, {{"text", text}});
}

Markup draw_failures(const Judgement& judgement) {
  Markup body;
  for (const Finding& finding : judgement.findings) {
    if (finding.kind == FindingKind::unsupported) continue;  // the fault says it better
    body += Markup::of(
        "finding",
        {{"kind", name_of(finding.kind)},
         {"where", finding.line > 0 ? fmt::format(" at {}:{}", finding.file, finding.line) : ""},
         {"message", describe(finding)}});
    body += text_as("verbatim", finding.detail);
  }
  if (!judgement.output.empty()) body += text_as("verbatim", "It printed:\n" + judgement.output);
  if (!judgement.fault.empty()) body += text_as("paragraph", "Not your fault: " + judgement.fault);
  for (const std::string& note : judgement.notes) body += text_as("note", note);
  return body;
}

Markup draw_speed(const Result& result, const BenchRun& published) {
  const Explanation why = explanation_of(result);
  Markup body =
      why.cause.empty()
          ? text_as("paragraph", why.text)
          : Markup::of("cause", {{"cause", why.cause}, {"text", why.text}, {"next", why.next}});
  body += text_as("paragraph", describe_others(why));
  body += text_as("paragraph", lesson_of(result));
  for (std::size_t i = 0; i < result.judgement.timings.size(); ++i) {
    for (const std::string& doubt : doubts_about(result, i)) body += text_as("paragraph", doubt);
    body += draw_ladder_bars(result, i, published);
  }
  return body;
}

Markup draw_exercise(const Result& result, const Report& report, const BenchRun& published) {
  const bool is_timed = result.judgement.is_timed();
  Markup body = draw_failures(result.judgement);
  body +=
      text_as("verbatim", fmt::format("{}", fmt::join(closer_look(result, report.options), " ")));
  if (is_timed) body += draw_speed(result, published);
  if (result.status != Status::not_started) body += draw_source_listing(result);
  if (is_timed && !result.judgement.profiles.empty()) {
    const sim::Profile& profile = result.judgement.profiles[telling_case(result)].yours;
    body += text_as("paragraph", describe_limits(sim::CallTotals(profile).longest));
    body +=
        draw_causes(explanation_of(result), profile.sketch, result.judgement.request.machine.model);
    body += draw_counters(profile);
  }
  return Markup::of("exercise", {{"id", result.exercise.id()},
                                 {"status", name_of(result.status)},
                                 {"score", fmt::to_string(result.score)},
                                 {"max_score", fmt::to_string(result.exercise.points())},
                                 {"verdict", verdict_of(result)},
                                 {"task", result.exercise.task},
                                 {"body", body}});
}

}  // namespace

BenchRun load_published_run() {
  const std::filesystem::path file = published_bench_file(installation().course);
  return std::filesystem::exists(file) ? read_bench_json(file) : BenchRun{};
}

std::string render_sheet_page(const Report& report, const std::string& title,
                              const BenchRun& published) {
  Markup adjustments;
  for (const std::string& text : report.adjustments) adjustments += text_as("paragraph", text);
  Markup links;
  Markup exercises;
  for (const Result& result : report.results) {
    links += Markup::of("exercise_link", {{"id", result.exercise.id()},
                                          {"status", name_of(result.status)},
                                          {"score", fmt::to_string(result.score)},
                                          {"max_score", fmt::to_string(result.exercise.points())}});
    exercises += draw_exercise(result, report, published);
  }
  const Request& request = report.results.front().judgement.request;
  return Markup::page(title,
                      Markup::of("sheet", {{"title", title},
                                           {"score", fmt::to_string(report.score())},
                                           {"max_score", fmt::to_string(report.max_score())},
                                           {"basis", describe_basis(request.machine)},
                                           {"seed", request.seed},
                                           {"race_checks", describe_race_checks(report.results)},
                                           {"adjustments", adjustments},
                                           {"links", links},
                                           {"next", next_step(report)},
                                           {"exercises", exercises}}));
}

}  // namespace warplab
