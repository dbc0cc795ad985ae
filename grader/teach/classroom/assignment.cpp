#include "grader/teach/classroom/assignment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr const char* kHowToChange =
    "To make this folder grade other exercises, name them all and add --change-assignment.";

Assignment whole_course(const Ledger& ledger) {
  Assignment course{parse_course_file(ledger.course_text, ledger.course_name)};
  course.labs = course.course.applied_to(load_course(installation().course));
  course.exercises = select_exercises(course.labs, {.includes_electives = true});
  return course;
}

const Exercise& exercise_called(const std::string& id, const Assignment& course) {
  const auto found = std::ranges::find(course.exercises, id, &Exercise::id);
  if (found != course.exercises.end()) return *found;
  throw UsageError(
      fmt::format("the assignment has {}, which the labs or the course file no longer have. {}", id,
                  kHowToChange));
}

Assigned assigned(const Exercise& exercise) {
  return {exercise.id(), exercise.correctness_points, exercise.speed_points,
          exercise.has_whole_points, exercise.gives_partial_credit};
}

}  // namespace

Assignment assignment_in(const Ledger& ledger) {
  Assignment assignment = whole_course(ledger);
  std::vector<Exercise> exercises;
  for (const Assigned& one : ledger.assignment) {
    Exercise& exercise = exercises.emplace_back(exercise_called(one.id, assignment));
    exercise.correctness_points = one.correctness_points;
    exercise.speed_points = one.speed_points;
    exercise.has_whole_points = one.has_whole_points;
    exercise.gives_partial_credit = one.gives_partial_credit;
  }
  assignment.exercises = std::move(exercises);
  return assignment;
}

std::set<std::string> update_assignment(Ledger& ledger, const Selection& selection,
                                        const ClassOptions& options,
                                        std::vector<std::string>& notes) {
  const bool has_course_file = !selection.course_file.empty();
  if (has_course_file) {
    ledger.course_text = read_user_text(selection.course_file);
    ledger.course_name = printable(selection.course_file.string());
  }
  const Assignment course = whole_course(ledger);
  const std::vector<Exercise> named = select_exercises(course.labs, selection);
  if (ledger.assignment.empty() || options.changes_assignment) {
    ledger.assignment.clear();
    std::ranges::transform(named, std::back_inserter(ledger.assignment), assigned);
  }

  const bool is_narrowed = !selection.labs.empty() || !selection.exercise.empty();
  std::set<std::string> chosen;
  std::vector<std::string> ids;
  for (Assigned& one : ledger.assignment) {
    const bool is_chosen = !is_narrowed || std::ranges::count(named, one.id, &Exercise::id) > 0;
    if (is_chosen) chosen.insert(one.id);
    ids.push_back(one.id);
    // An edit of lab.yaml reaches everyone's points, so it waits for a run that is about everyone.
    if (has_course_file || (is_chosen && options.student.empty() && !options.restores))
      one = assigned(exercise_called(one.id, course));
  }
  const std::string fixed = fmt::format("{}. {}", fmt::join(ids, ", "), kHowToChange);
  if (chosen.empty()) throw UsageError("the assignment in this folder is " + fixed);
  const auto is_outside = [&](const Exercise& one) { return !chosen.contains(one.id()); };
  if ((is_narrowed || selection.includes_electives) && std::ranges::any_of(named, is_outside))
    notes.push_back("You named further exercises, but the assignment stays " + fixed);
  return options.restores ? std::set<std::string>() : chosen;
}

}  // namespace warplab
