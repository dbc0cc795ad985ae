// The rule for passing. Whoever needs a verdict asks here.
#pragma once

#include <string_view>

#include "harness/course/manifest.hpp"
#include "harness/judge/judgement.hpp"

namespace warplab {

// From best to worst. A ratio is unclear if its interval straddles the pass mark.
enum class Pace { fast, unclear, slow };

Pace pace_of(const Estimate& ratio, const TimedCase& limits);
inline Pace pace_of(double ratio, const TimedCase& limits) {
  return pace_of({ratio, ratio, ratio}, limits);
}

// A lesson's slow rung must miss its pass mark by this factor, or noise would decide its side.
inline constexpr double kMargin = 1.1;

// Whether the lesson's own slow solution was clearly slow, on the card of this run.
bool shows_lesson(const Exercise& exercise, const Judgement& judgement, std::size_t timed_case);

// Those of lab.yaml. Where the lesson does not show, they count from the slow solution's time
// instead of the reference's, if that is longer.
TimedCase limits_in_force(const Timing& timing, TimedCase limits);
TimedCase limits_in_force(const Exercise& exercise, const Judgement& judgement,
                          std::size_t timed_case);

// The model's error bar straddles the pass mark. That counts as fast: more samples cannot settle
// it.
bool is_too_close_to_call(const Exercise& exercise, const Judgement& judgement,
                          std::size_t timed_case);

// The judgement must have its timings. The second is that of the worst timed case.
Pace pace_of(const Exercise& exercise, const Judgement& judgement, std::size_t timed_case);
Pace pace_of(const Exercise& exercise, const Judgement& judgement);

enum class Status { passed, slow, wrong, compile_error, not_started, ungraded };

// As in the JSON, such as "not-started".
std::string_view name_of(Status status);

Status status_of(const Exercise& exercise, const Judgement& judgement);

// Of the points for correctness. They need every size, unless a wrong file gets partial credit.
double share_of_correctness(const Exercise& exercise, const Judgement& judgement);

// Whether everything that bears on the score has been run.
bool is_final(const Exercise& exercise, const Judgement& judgement);

}  // namespace warplab
