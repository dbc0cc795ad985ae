#include "grader/teach/classroom/lateness.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/support/errors.hpp"

namespace warplab {
namespace {

constexpr double kHoursInDay = 24;

std::string in_days(double days) { return fmt::format("{} day{}", days, days == 1 ? "" : "s"); }

// Rounded up, as the penalty is.
std::string in_days_and_hours(double hours) {
  if (hours < 1) return "less than an hour";
  const double rest = std::fmod(std::ceil(hours), kHoursInDay);
  const double days = (std::ceil(hours) - rest) / kHoursInDay;
  const std::string of_hours = fmt::format("{} hour{}", rest, rest == 1 ? "" : "s");
  return days == 0 ? of_hours : rest == 0 ? in_days(days) : in_days(days) + ' ' + of_hours;
}

// None unless a worksheet, or Blackboard's time and a due date, tell.
std::optional<double> hours_on_platform(const StudentAttempt& attempt, const Assignment& assignment,
                                        std::string& concern) {
  std::optional<std::int64_t> due;  // the latest of the assignment's labs
  for (const auto& [lab, time] : assignment.course.late.due) {
    if (lab == 0 ||
        std::ranges::count(assignment.exercises, fmt::format("lab{:02}", lab), &Exercise::lab) > 0)
      due = std::max(due.value_or(time), time);
  }
  if (const auto time = seconds_of_time(attempt.time); due && time)
    return static_cast<double>(*time - *due) / 3600;
  if (attempt.statuses.empty() || !attempt.statuses.back().hours_late) return std::nullopt;
  const auto [least, most] =
      std::ranges::minmax(attempt.statuses, {}, &gradebook::WorksheetStatus::hours_late);
  if (least.hours_late != most.hours_late)
    concern =
        "Two worksheets disagree on how late this is. If it was uploaded again, give a new "
        "download.";
  // A later worksheet can speak of a later upload, which need not be the one that counts.
  return (assignment.course.attempt == CountedAttempt::last ? attempt.statuses.back() : least)
      .hours_late;
}

}  // namespace

Lateness lateness_of(std::span<const StudentAttempt> attempts, std::size_t index,
                     const Enrolment& student, const Enrolment& author,
                     const Assignment& assignment) {
  const StudentAttempt& attempt = attempts[index];
  const LatePolicy& policy = assignment.course.late;
  const Platform platform = author.student.platform;
  const double assumed = attempt.is_late ? policy.unknown_days * kHoursInDay : 0;
  Lateness late;
  std::optional<double> hours = hours_on_platform(attempt, assignment, late.concern);
  // `days_late` is that of one attempt. An earlier one is at most as late, and a later one at
  // least.
  if (const Enrolment& named = student.days_late ? student : author; named.days_late) {
    const double given = *named.days_late * kHoursInDay;
    const std::size_t meant = std::min<std::size_t>(
        attempts.size() - 1,
        std::ranges::find(attempts, named.days_late_of, &StudentAttempt::number) -
            attempts.begin());
    const double own = hours.value_or(assumed);
    if (index == meant || (index < meant && given < own)) {
      hours = given;
      late.concern.clear();
    } else if (index > meant) {
      hours = std::max(given, own);
      late.concern =
          "Their days_late was given before this attempt came in, so the download's lateness "
          "counts if it is larger. To set this attempt's, change the number, or run once without "
          "the line.";
    }
  }
  if (!hours && attempt.is_late) {
    late.concern = fmt::format("The download does not say how late it is, so it counts as {}.",
                               in_days(policy.unknown_days));
  } else if (!hours &&
             (platform == Platform::moodle || platform == Platform::blackboard ||
              attempt.is_by_mail) &&
             !attempt.download.empty() &&
             (policy.percent_per_day > 0 || !attempt.statuses.empty())) {
    return {.cell = "unknown",
            .concern = fmt::format(
                "Nothing says whether this is late, so no points are off yet. Give {}days_late.",
                attempt.is_by_mail ? ""
                : platform == Platform::moodle
                    ? "a fresh grading worksheet in English with --gradebook, or "
                    : "the course file a due date, or ")};
  }
  if (policy.percent_per_day == 0) late.concern.clear();
  const double counted = hours.value_or(assumed);
  if (counted <= 0) return late;

  late.cell = "late";
  late.text = hours ? "Late by " + in_days_and_hours(*hours) : "Late";
  const double extension = std::max(student.extension_days, author.extension_days);
  if (extension > 0) late.text += ", with an extension of " + in_days(extension);
  if (policy.percent_per_day == 0) return late;
  const double beyond = counted - extension * kHoursInDay;
  late.percent_off =
      beyond <= policy.grace_hours
          ? 0
          : std::min(policy.percent_per_day * std::ceil(beyond / kHoursInDay), policy.most_percent);
  late.text += late.percent_off > 0 ? fmt::format(": {}% off", rounded_points(*late.percent_off))
                                    : ": no points off";
  return late;
}

void require_readable_lateness(const Ledger& ledger, const LatePolicy& policy) {
  for (const Enrolment& one : ledger.students) {
    if (policy.percent_per_day == 0 || one.days_late || one.attempts.empty()) continue;
    const auto& statuses = one.attempts.back().statuses;
    if (statuses.empty() || statuses.back().hours_late) continue;
    throw UsageError(
        fmt::format("the late policy needs to know how late {} is, and the worksheet's status "
                    "\"{}\" is in a language that "
                    "warplab cannot read. Switch Moodle to English and download the worksheet "
                    "again, or give days_late.",
                    one.label, statuses.back().text));
  }
}

}  // namespace warplab
