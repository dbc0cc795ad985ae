#include "grader/teach/classroom/class_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/teach/classroom/overrides.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {

ClassState::ClassState(const Selection& selection, const ClassOptions& options)
    : files(options.out), history(options.out), out_(options.out) {
  if (std::optional<Ledger> stored = load_ledger(out_)) {
    ledger = std::move(*stored);
  } else if (fs::exists(out_ / "grades.csv")) {
    ledger = of_earlier_release_.emplace(history.ledger_of_earlier_release(files, staging()));
  }
  history.adopt_edits(ledger);
  if (options.restores) ledger = history.earlier_ledger(*options.restores);
  choose_exercises(selection, options);
  require_solutions(exercises.front(), "`grader class`");
  add_downloads(options);
  if (ledger.students.empty())
    throw UsageError(
        fmt::format("nothing has been graded into {} yet. Name a download.", out_.string()));
  read_terms(options);
  for (Enrolment& one : ledger.students) {
    if (options.regrades || one.student.name == only_student) ++one.regrades;
  }
}

void ClassState::choose_exercises(const Selection& selection, const ClassOptions& options) {
  if (!selection.course_file.empty()) {
    ledger.course_text = read_user_text(selection.course_file);
    ledger.course_name = selection.course_file;
  }
  course = parse_course_file(ledger.course_text, ledger.course_name);
  labs = course.applied_to(load_course(installation().course));
  const bool is_chosen =
      !selection.labs.empty() || !selection.exercise.empty() || selection.includes_electives;
  if (options.inputs.empty() && !is_chosen) {
    exercises = select_exercises(labs, {.includes_electives = true});
    std::erase_if(exercises, [&](const Exercise& exercise) {
      return std::ranges::count(ledger.exercises, exercise.id()) == 0;
    });
  }
  if (exercises.empty()) exercises = select_exercises(labs, selection);
  ledger.exercises.clear();
  for (const Exercise& exercise : exercises) ledger.exercises.push_back(exercise.id());
}

void ClassState::add_downloads(const ClassOptions& options) {
  std::vector<std::vector<Submission>> downloads;
  downloads.reserve(options.inputs.size());
  for (const fs::path& input : options.inputs)
    downloads.push_back(
        read_class(input, {exercises, staging() / std::to_string(downloads.size()), out_}));
  const auto add_all = [&](Ledger& to) {
    for (std::size_t i = 0; i < downloads.size(); ++i)
      add_download(to, files, options.inputs[i], downloads[i], exercises, only_student);
  };
  if (!options.student.empty()) {
    // The student may be new, so the name is looked up in the class as it would be with everyone.
    Ledger whole = ledger;
    add_all(whole);
    const Enrolment& chosen =
        StudentFinder(whole, options.gradebook).find(options.student, "--student");
    only_student = chosen.group.empty() ? chosen.student.name : chosen.group;
    if (ledger.find(only_student) == nullptr)
      ledger.students.push_back({.student = whole.find(only_student)->student});
  }
  add_all(ledger);

  // An earlier release did not keep a student's platform, which is that of their classmates.
  const auto known = std::ranges::find_if(
      ledger.students, [](const Enrolment& one) { return one.student.platform != Platform::none; });
  for (Enrolment& one : ledger.students) {
    if (known != ledger.students.end() && one.student.platform == Platform::none &&
        !one.student.id.empty())
      one.student.platform = known->student.platform;
  }
}

void ClassState::read_terms(const ClassOptions& options) {
  StudentFinder finder(ledger, options.gradebook);
  finder.note_worksheet();
  if (!options.overrides.empty()) import_overrides(options.overrides, exercises, finder, ledger);
  const auto terms_of = [&](const LatePolicy::Days& entry) -> LateTerms* {
    const auto is_graded = [&](const Exercise& exercise) {
      return exercise.lab == fmt::format("lab{:02}", *entry.lab);
    };
    if (entry.lab && std::ranges::none_of(exercises, is_graded)) return nullptr;
    return &late_terms[finder.find(entry.student, fmt::format("{}:{}", course.name, entry.line))
                           .student.name];
  };
  for (const LatePolicy::Days& entry : course.late.extensions) {
    if (LateTerms* terms = terms_of(entry))
      terms->extension_days = std::max(terms->extension_days, entry.days);
  }
  for (const LatePolicy::Days& entry : course.late.days_late) {
    if (LateTerms* terms = terms_of(entry)) terms->days_late = entry.days;
  }
}

void ClassState::catch_up() {
  history = History(out_);
  ledger = load_ledger(out_).value();
  const std::vector<Override> before = ledger.overrides;
  history.adopt_edits(ledger);
  if (ledger.overrides != before) save_ledger(out_, ledger);
}

void ClassState::save() {
  files.save();
  if (of_earlier_release_) history.note_earlier_release(*of_earlier_release_);
  save_ledger(out_, ledger);
}

}  // namespace warplab
