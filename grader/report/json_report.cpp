#include "grader/report/json_report.hpp"

#include "harness/finding/wording.hpp"
#include "simulator/model/profile_json.hpp"

namespace warplab {
namespace {

using nlohmann::json;

json timings_of(const Result& result) {
  json timings = json::array();
  if (!result.judgement.is_timed()) return timings;
  for (std::size_t i = 0; i < result.judgement.timings.size(); ++i) {
    const Timing& timing = result.judgement.timings[i];
    timings.push_back(
        {{"size", timing.size},
         {"yours_us", timing.yours},
         {"reference_us", timing.reference},
         {"naive_us", timing.naive},
         {"record_us", timing.fastest > 0 ? json(timing.fastest) : json()},
         {"ratio", timing.ratio.median},
         {"ratio_low", timing.ratio.low},
         {"ratio_high", timing.ratio.high},
         {"pass_ratio", pass_mark(result, i)},
         {"too_close_to_call", is_too_close_to_call(result.exercise, result.judgement, i)},
         {"shows_lesson", shows_lesson(result.exercise, result.judgement, i)},
         {"samples", timing.samples},
         {"unexplained_us", timing.unexplained}});
    if (result.judgement.profiles.empty()) continue;
    const Comparison& profiles = result.judgement.profiles[i];
    timings.back()["modelled_ratio"] =
        profiles.yours.microseconds / profiles.reference.microseconds;
    timings.back()["launches"] = profiles.yours.launches;
  }
  return timings;
}

json findings_as_json(const std::vector<Finding>& findings) {
  json list = json::array();
  for (const Finding& finding : findings) {
    list.push_back({{"kind", name_of(finding.kind)},
                    {"file", finding.file},
                    {"line", finding.line},
                    {"message", describe(finding)},
                    {"detail", finding.detail}});
  }
  return list;
}

json sizes_as_json(const SizeResults& sizes) {
  json list = json::array();
  for (const SizeResult& size : sizes) {
    list.push_back({{"size", size.size.describe()},
                    {"outcome", name_of(size.outcome())},
                    {"reason", reason_of(size.deciding())},
                    {"every_block_checked", size.has_checked_every_block()}});
  }
  return list;
}

std::ptrdiff_t count_leading_right(const SizeResults& sizes) {
  const auto is_right = [](const SizeResult& size) { return size.outcome() == Outcome::right; };
  return std::ranges::find_if_not(sizes, is_right) - sizes.begin();
}

json cause_as_json(const CauseText& why) {
  return {{"cause", why.cause},
          {"line", why.line},
          {"text", why.text},
          {"next", why.next},
          {"saves_us", why.saves_microseconds}};
}

json exercise_of(const Result& result) {
  const Judgement& judgement = result.judgement;
  return {{"id", result.exercise.id()},
          {"score", points_as_json(result.score)},
          {"max_score", points_as_json(result.exercise.points())},
          {"status", name_of(result.status)},
          {"final", result.is_final},
          {"inconclusive", result.inconclusive},
          {"findings", findings_as_json(judgement.findings)},
          {"sizes", sizes_as_json(judgement.sizes)},
          {"sizes_passed", count_leading_right(judgement.sizes)},
          {"timings", timings_of(result)},
          {"explanation", explanation_as_json(explanation_of(result))},
          {"notes", judgement.notes},
          {"fault", judgement.fault.empty() ? json() : json(judgement.fault)}};
}

}  // namespace

json explanation_as_json(const Explanation& why) {
  json explanation = cause_as_json(why);
  explanation["others"] = json::array();
  for (const CauseText& other : why.others) explanation["others"].push_back(cause_as_json(other));
  return explanation;
}

json points_as_json(double points) {
  return points == std::floor(points) ? json(std::llround(points)) : json(points);
}

std::string as_text(const json& document) {
  return document.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

std::string render_json(const std::vector<Finding>& findings, const std::vector<Finding>& warnings,
                        const std::vector<sim::LaunchProfile>& launches,
                        std::uint64_t uncounted_launches, std::uint64_t unchecked_launches) {
  return as_text({{"format", 1},
                  {"findings", findings_as_json(findings)},
                  {"warnings", findings_as_json(warnings)},
                  {"launches", launches},
                  {"uncounted_launches", uncounted_launches},
                  {"unchecked_launches", unchecked_launches}});
}

std::string render_json(const Report& report) {
  json exercises = json::array();
  for (const Result& result : report.results) exercises.push_back(exercise_of(result));
  const Request& request = report.results.front().judgement.request;
  const json document{{"format", 1},
                      {"score", points_as_json(report.score())},
                      {"max_score", points_as_json(report.max_score())},
                      {"adjustments", report.adjustments},
                      {"seed", request.seed},
                      {"basis", name_of(report.basis())},
                      {"card", request.machine.card ? json(request.machine.card->name) : json()},
                      {"modelled_card", request.machine.model.name},
                      {"sandbox", name_of(request.sandbox.kind)},
                      {"exercises", exercises}};
  return as_text(document);
}

}  // namespace warplab
