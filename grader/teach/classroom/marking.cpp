#include "grader/teach/classroom/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace warplab {
namespace {

constexpr double kHoursInDay = 24;

std::vector<StudentAttempt> with_earlier_files(std::vector<StudentAttempt> attempts,
                                               const std::vector<Exercise>& exercises) {
  for (std::size_t i = 1; i < attempts.size(); ++i) {
    for (const Exercise& exercise : exercises) {
      const auto earlier = attempts[i - 1].work.find(exercise.id());
      if (earlier == attempts[i - 1].work.end()) continue;
      const auto [own, is_new] = attempts[i].work.insert(*earlier);
      if (is_new || own->second.is_edited || !own->second.doubt.empty() ||
          !earlier->second.is_edited)
        continue;
      own->second = earlier->second;
      std::erase(attempts[i].flags, kNoExerciseFile);
      attempts[i].flags.push_back(fmt::format(
          "This attempt has no edited {}, so an earlier one's was graded.", exercise.file_name()));
    }
  }
  return attempts;
}

// The latest of the graded labs'.
std::optional<std::int64_t> due_time(const LatePolicy& late,
                                     const std::vector<Exercise>& exercises) {
  std::optional<std::int64_t> due;
  for (const auto& [lab, time] : late.due) {
    if (lab == 0 || std::ranges::count(exercises, fmt::format("lab{:02}", lab), &Exercise::lab) > 0)
      due = std::max(due.value_or(time), time);
  }
  return due;
}

Status status_named(const std::string& name) {
  for (const Status status :
       {Status::passed, Status::slow, Status::wrong, Status::compile_error, Status::not_started}) {
    if (name_of(status) == name) return status;
  }
  return Status::ungraded;
}

// The most that an attempt may be worth, and whether that is certain. Code that is too slow to
// check may be worth all its points. Nothing if the attempt has no score for another reason.
std::optional<std::pair<double, bool>> promise_of(const Marks& marks) {
  if (marks.standing.score) return std::pair(*marks.standing.score, true);
  double most = 0;
  for (const Result& result : marks.report.results) {
    if (!result.is_final && !result.judgement.is_over_budget()) return std::nullopt;
    most += result.is_final ? result.score : result.exercise.points();
  }
  return marks.report.is_final() ? std::nullopt
                                 : std::optional(std::pair(rounded_points(most), false));
}

std::string in_days(double days) { return fmt::format("{} day{}", days, days == 1 ? "" : "s"); }

// Rounded up, as the penalty is.
std::string in_days_and_hours(double hours) {
  const double rest = std::fmod(std::ceil(hours), kHoursInDay);
  const double days = (std::ceil(hours) - rest) / kHoursInDay;
  const std::string of_hours = fmt::format("{} hour{}", rest, rest == 1 ? "" : "s");
  return days == 0 ? of_hours : rest == 0 ? in_days(days) : in_days(days) + ' ' + of_hours;
}

}  // namespace

Marking::Marking(const ClassState& state, const ResultStore& store, const Enrolment& student)
    : state_(state),
      store_(store),
      student_(student),
      author_(student.attempts.empty() && !student.group.empty() ? *state.ledger.find(student.group)
                                                                 : student),
      attempts_(with_earlier_files(author_.attempts, state.exercises)) {
  for (const Enrolment* whose : {&author_, &student_}) {
    for (const Override& one : state.ledger.overrides) {
      if (one.student == whose->student.name) overrides_[one.exercise] = one;
    }
    if (const auto terms = state.late_terms.find(whose->student.name);
        terms != state.late_terms.end())
      late_terms_ = terms->second;
  }
  const bool has_own_terms =
      state.late_terms.contains(student.student.name) ||
      std::ranges::count(state.ledger.overrides, student.student.name, &Override::student) > 0;
  if (&author_ != &student_ && !has_own_terms) {
    attempts_.clear();
  } else if (attempts_.empty() && !overrides_.empty()) {
    attempts_.push_back({.flags = {"Nothing was handed in."}});
    for (const Exercise& exercise : state.exercises) attempts_[0].work[exercise.id()] = {};
  }
  for (std::size_t i = 0; i < attempts_.size(); ++i) {
    const CountedAttempt rule = state.course.attempt;
    if (rule != CountedAttempt::best &&
        i != (rule == CountedAttempt::first ? 0 : attempts_.size() - 1))
      continue;
    candidates_.push_back(i);
    for (const Exercise& exercise : state.exercises) {
      const auto work = attempts_[i].work.find(exercise.id());
      if (work != attempts_[i].work.end() && work->second.kept_score < 0)
        needed_.push_back(
            {&exercise, state.files.path_of(work->second.file), key_of(exercise, work->second)});
    }
  }
}

std::string Marking::key_of(const Exercise& exercise, const HandedIn& work) const {
  return store_.key(exercise, state_.files.path_of(work.file), author_.regrades);
}

std::string Marking::describe_inputs() const {
  Ledger own{.students = {student_, author_}};
  for (const auto& [exercise, one] : overrides_) own.overrides.push_back(one);
  std::string text =
      fmt::format("{} {}", late_terms_.extension_days, late_terms_.days_late.value_or(-1));
  nlohmann::json::to_cbor(own, text);
  for (const Needed& one : needed_) text += store_.stamp(one.key) + '\n';
  return text;
}

Result Marking::result_of(const Exercise& exercise, const StudentAttempt& attempt) const {
  const ClassSettings& settings = store_.settings();
  Judgement judgement{.request = {exercise.id(), "", settings.seed, settings.machine}};
  const auto found = attempt.work.find(exercise.id());
  if (found == attempt.work.end()) {
    judgement.fault = "its download was not read for this exercise. Name that download again";
    return score(exercise, judgement);
  }
  const HandedIn& work = found->second;
  if (work.kept_score >= 0) {
    const double scale = work.kept_max_score > 0 ? exercise.points() / work.kept_max_score : 1;
    return {exercise, judgement, status_named(work.kept_status),
            rounded_points(work.kept_score * scale)};
  }
  judgement.fault = "no run has reached it yet";
  judgement = store_.find(key_of(exercise, work)).value_or(judgement);
  if (judgement.progress == Progress::not_started &&
      (attempt.is_unreadable || !work.doubt.empty())) {
    judgement = {.request = judgement.request,
                 .notes = {work.doubt.empty() ? "Its file may be in a part that could not be read."
                                              : work.doubt}};
  }
  return score(exercise, judgement);
}

void Marking::apply_late_policy(const StudentAttempt& attempt, Marks& marks) const {
  const LatePolicy& late = state_.course.late;
  const std::optional<std::int64_t> due = due_time(late, state_.exercises);
  const std::optional<std::int64_t> time = seconds_of_time(attempt.time);
  const bool is_last = &attempt == &attempts_.back();
  std::optional<double> hours;
  if (attempt.hours_late >= 0) {
    // A worksheet speaks of the latest upload, which need not be the one that counts.
    hours = state_.course.attempt == CountedAttempt::last ? attempt.hours_late
                                                          : attempt.least_hours_late;
    if (late.percent_per_day > 0 && *hours < attempt.most_hours_late)
      marks.standing.concerns.emplace_back("Another worksheet had this later than it counts here.");
  }
  if (due && time) hours = static_cast<double>(*time - *due) / 3600;
  if (late_terms_.days_late && (is_last || attempt.is_late))
    hours = *late_terms_.days_late * kHoursInDay;
  const bool is_known = hours.has_value();
  if (!hours && attempt.is_late) {
    hours = late.unknown_days * kHoursInDay;
    if (late.percent_per_day > 0) {
      marks.standing.concerns.push_back(
          fmt::format("The download does not say how late it is, so it counts as {}.",
                      in_days(late.unknown_days)));
    }
  }
  if (hours.value_or(0) <= 0) return;

  Standing& standing = marks.standing;
  standing.is_late = true;

  standing.lateness = is_known ? "Late by " + in_days_and_hours(*hours) : "Late";
  if (late_terms_.extension_days > 0)
    standing.lateness += ", with an extension of " + in_days(late_terms_.extension_days);
  const double beyond = *hours - late_terms_.extension_days * kHoursInDay;
  const double percent =
      beyond <= late.grace_hours
          ? 0
          : std::min(late.percent_per_day * std::ceil(beyond / kHoursInDay), late.most_percent);
  if (late.percent_per_day == 0) return;
  standing.lateness +=
      percent > 0 ? fmt::format(": {}% off", rounded_points(percent)) : ": no points off";
  marks.report.adjustments.push_back(standing.lateness + '.');
  marks.report.adjusted_score = rounded_points(marks.report.score() * (1 - percent / 100));
}

Marks Marking::mark(std::size_t index) const {
  const StudentAttempt& attempt = attempts_[index];
  Marks marks{{.labs = state_.labs, .results = {}}, {}, attempt.flags, attempt.kept_sheet};
  Report& report = marks.report;
  if (!state_.course.card.empty()) report.options = {"--card " + state_.course.card};
  for (const Exercise& exercise : state_.exercises)
    report.results.push_back(result_of(exercise, attempt));
  Standing& standing = marks.standing =
      standing_of({.student = student_.student, .flags = marks.flags}, report);

  if (attempts_.size() > 1) {
    marks.flags.push_back(fmt::format(
        "Attempt {} of {} counts, from {}.", index + 1, attempts_.size(),
        attempt.time.empty() ? fs::path(attempt.download).filename().string() : attempt.time));
    // Then only the order in which the downloads were given says which is the later.
    const auto is_unordered = [&](const StudentAttempt& other) {
      return other.download != attempt.download && other.time.empty() && other.upload == 0;
    };
    if (std::ranges::any_of(attempts_, is_unordered))
      standing.concerns.push_back(marks.flags.back());
  }

  const auto note_if_lower = [&](const Override& one, double earned) {
    if (one.score < earned)
      standing.concerns.push_back(
          fmt::format("The override of {} gives {}, and the work now earns {}.",
                      one.exercise.empty() ? "the total" : one.exercise, one.score, earned));
  };
  bool is_complete = !attempt.is_unreadable;
  bool is_all_overridden = true;
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    Result& result = report.results[i];
    const std::string id = result.exercise.id();
    const HandedIn work = attempt.work.contains(id) ? attempt.work.at(id) : HandedIn{};
    if (work.kept_score >= 0) standing.exercises[i].score = result.score;
    const auto own = overrides_.find(id);
    if (own != overrides_.end()) {
      report.adjustments.push_back(fmt::format("{} was set to {} by the instructor: {}", id,
                                               own->second.score, own->second.reason));
      note_if_lower(own->second, result.score);
      standing.exercises[i].score = result.score = own->second.score;
      result.is_final = true;
      continue;
    }
    if (!work.doubt.empty())
      standing.concerns.push_back(fmt::format("{}: left empty. {}", id, work.doubt));
    if (!result.judgement.fault.empty()) standing.exercises[i].score.reset();
    is_complete = is_complete && standing.exercises[i].score;
    is_all_overridden = false;
  }
  apply_late_policy(attempt, marks);
  if (const auto total = overrides_.find(""); total != overrides_.end()) {
    report.adjustments.push_back(fmt::format("The total was set to {} by the instructor: {}",
                                             total->second.score, total->second.reason));
    note_if_lower(total->second, report.score());
    report.adjusted_score = total->second.score;
    for (Result& result : report.results) result.is_final = true;
  }
  standing.score = is_complete || is_all_overridden || overrides_.contains("")
                       ? std::optional(report.score())
                       : std::nullopt;
  if (report.score() > report.max_score())
    standing.concerns.emplace_back("An override puts the score above the maximum.");
  standing.adjustments = report.adjustments;
  return marks;
}

Marks Marking::mark() const {
  Marks best = mark(candidates_.back());
  // While one attempt is not graded, nobody knows which is the best.
  for (auto index = candidates_.rbegin() + 1;
       index != candidates_.rend() && !best.standing.has_fault; ++index) {
    Marks other = mark(*index);
    if (other.standing.has_fault || (promise_of(best) && promise_of(other) > promise_of(best)))
      best = std::move(other);
  }
  return best;
}

}  // namespace warplab
