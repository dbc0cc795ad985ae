#include "harness/judge/verdict.hpp"

#include <algorithm>
#include <array>

namespace warplab {
namespace {

bool is_naive_clearly_slow(const Timing& timing, const TimedCase& limits) {
  const bool is_unknown = timing.naive == 0;
  return is_unknown || timing.naive >= kMargin * limits.pass * timing.reference;
}

}  // namespace

Pace pace_of(const Estimate& ratio, const TimedCase& limits) {
  if (ratio.straddles(limits.pass)) return Pace::unclear;
  return ratio.high <= limits.pass ? Pace::fast : Pace::slow;
}

bool shows_lesson(const Exercise& exercise, const Judgement& judgement, std::size_t timed_case) {
  // Each lesson was measured on the default card, which counts for more than a model of that card.
  return (judgement.basis == Basis::modelled &&
          judgement.request.machine.model.name == sim::default_card().name) ||
         is_naive_clearly_slow(judgement.timings.at(timed_case), exercise.timed[timed_case]);
}

TimedCase limits_in_force(const Timing& timing, TimedCase limits) {
  if (is_naive_clearly_slow(timing, limits)) return limits;
  const double slower = std::max(timing.naive / timing.reference, 1.0);
  limits.pass *= slower;
  limits.zero *= slower;
  return limits;
}

TimedCase limits_in_force(const Exercise& exercise, const Judgement& judgement,
                          std::size_t timed_case) {
  const TimedCase& given = exercise.timed[timed_case];
  return shows_lesson(exercise, judgement, timed_case)
             ? given
             : limits_in_force(judgement.timings.at(timed_case), given);
}

bool is_too_close_to_call(const Exercise& exercise, const Judgement& judgement,
                          std::size_t timed_case) {
  const Timing& timing = judgement.timings.at(timed_case);
  return judgement.basis == Basis::modelled && !timing.is_estimate &&
         timing.ratio.straddles(limits_in_force(exercise, judgement, timed_case).pass);
}

Pace pace_of(const Exercise& exercise, const Judgement& judgement, std::size_t timed_case) {
  if (is_too_close_to_call(exercise, judgement, timed_case)) return Pace::fast;
  const Timing& timing = judgement.timings.at(timed_case);
  if (timing.is_estimate) return Pace::slow;
  return pace_of(timing.ratio, limits_in_force(exercise, judgement, timed_case));
}

Pace pace_of(const Exercise& exercise, const Judgement& judgement) {
  Pace worst = judgement.is_over_budget() ? Pace::slow : Pace::fast;
  for (std::size_t i = 0; i < exercise.timed.size(); ++i)
    worst = std::max(worst, pace_of(exercise, judgement, i));
  return worst;
}

std::string_view name_of(Status status) {
  constexpr std::array kNames{"passed",        "slow",        "wrong",
                              "compile-error", "not-started", "ungraded"};
  return kNames.at(static_cast<std::size_t>(status));
}

Status status_of(const Exercise& exercise, const Judgement& judgement) {
  if (judgement.progress == Progress::not_started) return Status::not_started;
  if (judgement.progress == Progress::compile_error) return Status::compile_error;
  if (judgement.is_wrong()) return Status::wrong;
  if (!judgement.is_timed() || !judgement.fault.empty()) return Status::ungraded;
  const Pace pace = pace_of(exercise, judgement);
  return pace == Pace::fast ? Status::passed : pace == Pace::slow ? Status::slow : Status::ungraded;
}

double share_of_correctness(const Exercise& exercise, const Judgement& judgement) {
  if (judgement.is_right()) return 1;
  if (!exercise.gives_partial_credit || !judgement.is_wrong() || judgement.sizes.empty()) return 0;
  // Work that is done on the host is right at the smallest sizes only by slipping under the limit.
  if (judgement.findings.at(0).kind == FindingKind::host_work) return 0;
  return static_cast<double>(count_of(judgement.sizes, Outcome::right)) /
         static_cast<double>(judgement.sizes.size());
}

bool is_final(const Exercise& exercise, const Judgement& judgement) {
  if (!judgement.fault.empty()) return false;
  if (judgement.progress != Progress::built) return judgement.progress != Progress::requested;
  if (!judgement.is_wrong()) return judgement.is_right() && judgement.is_timed();
  return !exercise.gives_partial_credit ||
         std::ranges::all_of(judgement.sizes, [](const SizeResult& size) {
           const Outcome outcome = size.outcome();
           return outcome == Outcome::right || outcome == Outcome::wrong ||
                  outcome == Outcome::given_up;
         });
}

}  // namespace warplab
