#include "grader/teach/classroom/marking.hpp"

#include <fmt/format.h>

#include <span>

#include "grader/grading/intake/submissions.hpp"
#include "grader/teach/classroom/judgements.hpp"
#include "grader/teach/classroom/lateness.hpp"
#include "harness/judge/judge.hpp"

namespace warplab {
namespace {

bool has_work(const StudentAttempt& attempt) {
  return attempt.is_unreadable || std::ranges::any_of(attempt.work, [](const auto& entry) {
           const HandedIn& work = entry.second;
           return work.is_edited || work.recorded || !work.doubt.empty();
         });
}

// A later upload with no edited file, such as a report or another lab, does not decide how late the
// graded files are.
std::vector<StudentAttempt> without_empty_attempts(const std::vector<StudentAttempt>& attempts) {
  std::vector<StudentAttempt> kept;
  for (const StudentAttempt& attempt : attempts) {
    if (has_work(attempt) || kept.empty() || !has_work(kept.back())) {
      kept.push_back(attempt);
      continue;
    }
    kept.back().flags.push_back(fmt::format(
        "A later attempt, from {}, has no edited file for this assignment, and does not count.",
        fs::path(attempt.download).filename().string()));
    // What came before an upload that was on time was on time too.
    if (kept.back().statuses.empty() && !attempt.statuses.empty() &&
        attempt.statuses.back().hours_late == 0)
      kept.back().statuses = {attempt.statuses.back()};
  }
  return kept;
}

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

}  // namespace

Marking::Marking(const GradedClass& graded, const Enrolment& student)
    : graded_(graded),
      student_(student),
      author_(graded.ledger.author_for(student)),
      attempts_(with_earlier_files(without_empty_attempts(author_.attempts),
                                   graded.assignment.exercises)) {
  if (attempts_.empty()) {
    attempts_.push_back({.flags = {"Nothing was handed in."}});
    for (const Exercise& exercise : graded.assignment.exercises)
      attempts_[0].work[exercise.id()] = {};
  }
  const CountedAttempt rule = graded.assignment.course.attempt;
  for (std::size_t i = 0; i < attempts_.size(); ++i) {
    if (rule == CountedAttempt::best ||
        i == (rule == CountedAttempt::first ? 0 : attempts_.size() - 1))
      candidates_.push_back(i);
  }
}

std::vector<std::pair<const Exercise*, HandedIn>> Marking::needed() const {
  std::vector<std::pair<const Exercise*, HandedIn>> needed;
  for (const std::size_t i : candidates_) {
    for (const Exercise& exercise : graded_.assignment.exercises) {
      const auto work = attempts_[i].work.find(exercise.id());
      if (work != attempts_[i].work.end() && !work->second.file.empty())
        needed.emplace_back(&exercise, work->second);
    }
  }
  return needed;
}

// A member's own override wins over the group's.
const Override* Marking::override_of(const std::string& exercise) const {
  for (const Enrolment* whose : {&student_, &author_}) {
    const auto found = std::ranges::find(whose->overrides.rbegin(), whose->overrides.rend(),
                                         exercise, &Override::exercise);
    if (found != whose->overrides.rend()) return &*found;
  }
  return nullptr;
}

Result Marking::result_of(Exercise exercise, const StudentAttempt& attempt) const {
  const ClassSettings& settings = graded_.settings;
  Judgement judgement{.request = {.exercise = exercise.id(),
                                  .seed = settings.seed,
                                  .machine = settings.machine,
                                  .sandbox = {settings.sandbox}}};
  const auto found = attempt.work.find(exercise.id());
  if (found == attempt.work.end()) {
    judgement.fault = "its download was not read for this exercise. Name that download again";
    return score(exercise, judgement);
  }
  const HandedIn& work = found->second;
  if (const auto& recorded = work.recorded) {
    const double scale = recorded->max_score > 0 ? exercise.points() / recorded->max_score : 1;
    return {exercise, judgement, recorded->status, rounded_points(recorded->score * scale)};
  }
  if (work.file.empty()) {
    Judge judge(exercise, {}, judgement);
    judge.run_through(Stage::build);
    judgement = judge.judgement();
  } else {
    judgement.fault = "no run has reached it yet";
    judgement = find_judgement(graded_.folder, work, exercise).value_or(judgement);
  }
  if (judgement.progress == Progress::not_started &&
      (attempt.is_unreadable || !work.doubt.empty())) {
    judgement = {.request = judgement.request,
                 .notes = {work.doubt.empty() ? "Its file may be in a part that could not be read."
                                              : work.doubt}};
  }
  return score(exercise, judgement);
}

Marks Marking::mark(std::size_t index) const {
  const StudentAttempt& attempt = attempts_[index];
  const Assignment& assignment = graded_.assignment;
  Marks marks{.report = {.labs = assignment.labs, .results = {}}, .flags = attempt.flags};
  Report& report = marks.report;
  if (!assignment.course.card.empty()) report.options = {"--card " + assignment.course.card};
  for (const Exercise& exercise : assignment.exercises)
    report.results.push_back(result_of(exercise, attempt));
  Standing& standing = marks.standing = standing_of(student_.label, report);
  standing.number = student_.number;
  standing.student = student_.student;
  std::vector<std::string>& concerns = standing.concerns;
  concerns.insert(concerns.begin(), attempt.flags.begin(), attempt.flags.end());

  // Recorded scores are mostly those of the attempt that follows them.
  const std::size_t recorded = attempts_[0].recorded_sheet.empty() ? 0 : 1;
  if (attempts_.size() > recorded + 1 && index >= recorded) {
    marks.flags.push_back(fmt::format(
        "Attempt {} of {} counts, from {}.", index + 1 - recorded, attempts_.size() - recorded,
        attempt.time.empty() ? fs::path(attempt.download).filename().string() : attempt.time));
    // Then only the order in which the downloads were given says which is the later.
    const auto is_unordered = [&](const StudentAttempt& other) {
      return other.download != attempt.download && other.time.empty() && other.upload == 0;
    };
    if (std::ranges::any_of(std::span(attempts_).subspan(recorded), is_unordered))
      concerns.push_back(marks.flags.back());
  }

  const auto apply = [&](const Override& one, double earned) {
    report.adjustments.push_back(fmt::format("{} was set to {} by the instructor: {}",
                                             one.exercise.empty() ? "The total" : one.exercise,
                                             one.score, one.reason));
    if (one.score < earned)
      concerns.push_back(fmt::format("The override of {} gives {}, and the work now earns {}.",
                                     one.exercise.empty() ? "the total" : one.exercise, one.score,
                                     earned));
    return one.score;
  };
  bool is_complete = true;
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    Result& result = report.results[i];
    ExerciseStanding& cell = standing.exercises[i];
    const HandedIn work = attempt.work.contains(cell.id) ? attempt.work.at(cell.id) : HandedIn{};
    if (work.is_edited) cell.file = work.file;
    if (work.recorded) marks.recorded_sheet = attempts_[0].recorded_sheet;
    if (const auto now = graded_.ledger.judging_in.find(cell.id);
        !work.file.empty() && now != graded_.ledger.judging_in.end() &&
        !have_same_conditions(work.judged_in, now->second))
      concerns.push_back(cell.id +
                         ": its tests, sizes or compilers have changed since it was graded. A run "
                         "with no --student, --lab or --exercise grades it again.");
    if (const Override* own = override_of(cell.id)) {
      cell.score = result.score = apply(*own, result.score);
      result.is_final = true;
      continue;
    }
    if (!work.doubt.empty())
      concerns.push_back(fmt::format("{}: left empty. {}", cell.id, work.doubt));
    is_complete = is_complete && cell.score && !attempt.is_unreadable;
  }

  const Lateness late = lateness_of(attempts_, index, student_, author_, assignment);
  standing.late = late.cell;
  standing.lateness = late.text;
  if (!late.concern.empty()) concerns.push_back(late.concern);
  if (!attempt.statuses.empty() && attempt.statuses.back().text.starts_with("Draft"))
    concerns.emplace_back("Moodle has this as a draft, which was never submitted.");
  if (late.percent_off) {
    report.adjustments.push_back(late.text + '.');
    report.adjusted_score = rounded_points(report.score() * (1 - *late.percent_off / 100));
  }
  if (const Override* total = override_of("")) {
    report.adjusted_score = apply(*total, report.score());
    for (Result& result : report.results) result.is_final = true;
    is_complete = true;
  }
  standing.score = is_complete ? std::optional(report.score()) : std::nullopt;
  if (report.score() > report.max_score())
    concerns.emplace_back("An override puts the score above the maximum.");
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
