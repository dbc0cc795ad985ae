#include "grader/grading/score.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "grader/grading/size_notes.hpp"

namespace warplab {
namespace {

// So that only a kernel within every threshold has all the points.
double rounded_down(double points, bool to_whole) {
  const double steps = to_whole ? 1 : 100;
  constexpr double kSlack = 1e-9;  // 0.29 * 100 is just under 29
  return std::floor(points * steps + kSlack) / steps;
}

double speed_points(const Exercise& exercise, const Judgement& judgement) {
  double credit = 0;
  for (std::size_t i = 0; i < exercise.timed.size(); ++i) {
    const Timing& timing = judgement.timings.at(i);
    if (timing.is_estimate) continue;
    credit += is_too_close_to_call(exercise, judgement, i)
                  ? 1
                  : speed_credit(timing.ratio.median, limits_in_force(exercise, judgement, i));
  }
  return rounded_down(exercise.speed_points * credit / static_cast<double>(exercise.timed.size()),
                      exercise.has_whole_points);
}

}  // namespace

std::string_view name_of(Basis basis) {
  constexpr std::array kNames{"none", "measured", "modelled"};
  return kNames.at(static_cast<std::size_t>(basis));
}

double speed_credit(double ratio, const TimedCase& limits) {
  if (pace_of(ratio, limits) == Pace::fast) return 1;
  return std::max(0.0, std::log(limits.zero / ratio) / std::log(limits.zero / limits.pass));
}

double pass_mark(const Result& result, std::size_t timed_case) {
  return limits_in_force(result.exercise, result.judgement, timed_case).pass;
}

Result score(const Exercise& exercise, const Judgement& judgement) {
  Result result{exercise, judgement, status_of(exercise, judgement)};
  result.is_final = is_final(exercise, judgement);
  result.score =
      rounded_down(exercise.correctness_points * share_of_correctness(exercise, judgement), false);
  if (judgement.is_right() && judgement.is_timed()) {
    result.score = rounded_points(result.score + speed_points(exercise, judgement));
    result.inconclusive = pace_of(exercise, judgement) == Pace::unclear;
  }
  std::vector<std::string>& notes = result.judgement.notes;
  const std::vector<std::string> on_sizes = notes_on_sizes(exercise, judgement);
  notes.insert(notes.begin(), on_sizes.begin(), on_sizes.end());
  return result;
}

std::size_t telling_case(const Result& result) {
  const auto weight = [&](std::size_t i) {
    const Timing& timing = result.judgement.timings[i];
    return result.status == Status::passed ? timing.naive / timing.reference
                                           : timing.ratio.median / pass_mark(result, i);
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < result.judgement.timings.size(); ++i) {
    if (weight(i) > weight(best)) best = i;
  }
  return best;
}

Explanation explanation_of(const Result& result) {
  if (!result.judgement.is_timed() || result.judgement.profiles.empty()) return {};
  const Judgement& judgement = result.judgement;
  const std::size_t telling = telling_case(result);
  const Comparison& profiles = judgement.profiles[telling];
  const TimedCall yours{profiles.yours, judgement.timings[telling].yours,
                        judgement.request.machine.model, &result.exercise, judgement.source};
  return result.status == Status::passed ? praise(yours, profiles)
                                         : explain_gap(yours, profiles.reference);
}

double Report::score() const {
  double total = 0;
  for (const Result& result : results) total += result.score;
  return adjusted_score.value_or(rounded_points(total));
}

double Report::max_score() const {
  double total = 0;
  for (const Result& result : results) total += result.exercise.points();
  return rounded_points(total);
}

bool Report::is_final() const { return std::ranges::all_of(results, &Result::is_final); }

Basis Report::basis() const {
  for (const Result& result : results) {
    if (result.judgement.basis != Basis::none) return result.judgement.basis;
  }
  return Basis::none;
}

}  // namespace warplab
