#include "grader/teach/classroom/class_run.hpp"

#include <fmt/format.h>

#include "grader/teach/classroom/attempts.hpp"
#include "grader/teach/classroom/class_settings.hpp"
#include "grader/teach/classroom/lateness.hpp"
#include "grader/teach/classroom/migration.hpp"
#include "grader/teach/classroom/overrides.hpp"
#include "harness/compile/course_library.hpp"
#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"

namespace warplab {

ClassRun::ClassRun(const Selection& selection, const ClassOptions& options, const fs::path& scratch)
    : GradedClass{{options.out, scratch / "waiting"}}, history(folder) {
  check_results_folder(options);
  if (!options.gradebook.file.empty()) gradebook.emplace(options.gradebook);
  if (fs::exists(options.out / kClassFile)) open();
  if (options.restores) {
    Ledger earlier = history.earlier_ledger(*options.restores);
    earlier.regrades = ledger.regrades;
    earlier.last_number = ledger.last_number;
    ledger = std::move(earlier);
  }
  ledger.labs_folder = !installation().has_other_course() ? "" : installation().course.string();
  chosen_exercises = update_assignment(ledger, selection, options, notes);
  assignment = assignment_in(ledger);
  require_solutions(assignment.exercises.front(), "`grader class`");
  add_downloads(options, scratch);
  add_terms(options);
  if (std::ranges::none_of(ledger.students, &Enrolment::has_row) || (is_new && options.only_merges))
    throw UsageError(fmt::format("nothing has been graded into {} yet.{}", options.out.string(),
                                 options.inputs.empty() ? " Name a download." : ""));
}

void ClassRun::lock() { lock_.emplace(folder.root() / ".class-lock", FileLock::Need::required); }

void ClassRun::open() {
  lock();
  is_new = false;
  ClassFile stored = load_class_file(folder);
  settings = stored.settings;
  if (!installation().is_course_named)
    use_course(stored.ledger.labs_folder.empty() ? installation().source
                                                 : fs::path(stored.ledger.labs_folder));
  if (stored.format < kFolderFormat) {
    is_migrating_ = true;
    stored.ledger = migrate(folder, notes);
  }
  if (fs::exists(folder.root() / kGradesFile) && !fs::exists(folder.find(".store")))
    throw UsageError(
        fmt::format("{} lacks its hidden folder .store, which has the students' files. Copy the "
                    "results again, with cp -a.",
                    folder.root().string()));
  ledger = std::move(stored.ledger);
  history.read();
  import_edited_grades(history, ledger);
}

void ClassRun::add_downloads(const ClassOptions& options, const fs::path& scratch) {
  // With --student, the name is looked up in the class as it would be with everyone's new work.
  std::optional<Ledger> whole;
  if (!options.student.empty()) whole = ledger;
  const gradebook::Matcher exported =
      gradebook && !options.inputs.empty() ? matcher_of(gradebook->layout()) : gradebook::Matcher();
  for (std::size_t i = 0; i < options.inputs.size(); ++i) {
    add_download(whole ? *whole : ledger, folder, options.inputs[i],
                 read_class(options.inputs[i],
                            {assignment.exercises, scratch / std::to_string(i), options.out}),
                 assignment.exercises, exported, options.changes_assignment);
  }
  if (!whole) return;
  Roster roster(*whole);
  if (gradebook) roster.take_export(gradebook->layout());
  const Enrolment& named = roster.require(options.student, "--student");
  only_student = whole->author_for(named).number;
  if (only_student > ledger.last_number)
    ledger.students.push_back({ledger.last_number = only_student});
  ledger.student(only_student) = whole->student(only_student);
}

void ClassRun::add_terms(const ClassOptions& options) {
  const int last_number = ledger.last_number;
  Roster roster(ledger);
  if (gradebook) roster.take_export(gradebook->layout(), only_student);
  if (!options.overrides.empty())
    import_overrides(options.overrides, folder.root(), roster, ledger);
  std::map<int, std::optional<double>> days_late_before;
  for (Enrolment& one : ledger.students) {
    one.extension_days = 0;
    days_late_before[one.number] = std::exchange(one.days_late, {});
  }
  const LatePolicy& policy = assignment.course.late;
  for (const auto* list : {&policy.extensions, &policy.days_late}) {
    for (const LatePolicy::Days& entry : *list) {
      if (entry.lab && std::ranges::count(assignment.exercises, fmt::format("lab{:02}", *entry.lab),
                                          &Exercise::lab) == 0)
        continue;
      const std::string place = fmt::format("{}:{}", ledger.course_name, entry.line);
      Enrolment* one = roster.find_typed(entry.student, place);
      if (one == nullptr) {
        notes.push_back(
            fmt::format("{}: no student is called '{}' yet, so this line has no effect. Check the "
                        "spelling, and for a login or a group's member add --gradebook.",
                        place, entry.student));
      } else if (list == &policy.extensions) {
        one->extension_days = std::max(one->extension_days, entry.days);
      } else {
        one->days_late = entry.days;
      }
    }
  }
  for (Enrolment& one : ledger.students) {
    const std::vector<StudentAttempt>& attempts = ledger.author_for(one).attempts;
    if (one.days_late != days_late_before[one.number] || one.days_late_of == 0)
      one.days_late_of = one.days_late && !attempts.empty() ? attempts.back().number : 0;
  }
  require_readable_lateness(ledger, policy);
  // Of those whom only the export has, the ledger keeps the ones that an instructor has named.
  std::erase_if(ledger.students,
                [](const Enrolment& one) { return !one.has_row() && !one.has_exception(); });
  ledger.last_number =
      std::max(last_number, ledger.students.empty() ? 0 : ledger.students.back().number);
}

void ClassRun::choose_judgements(const ClassOptions& options) {
  const bool is_regrade = options.regrades || only_student != 0;
  if (is_regrade) ++ledger.regrades;
  const std::string compilers = options.only_merges ? "" : describe_compilers();
  for (const Exercise& exercise : assignment.exercises) {
    const std::string id = exercise.id();
    std::string& for_new_files = ledger.judging_in[id];
    const bool is_chosen = !options.only_merges && chosen_exercises.contains(id);
    std::string for_regrade;
    if (!options.only_merges) {
      const std::string today =
          folder_for(exercise, conditions[id] = conditions_of(exercise, compilers));
      for_regrade = folder_of_regrade(today, ledger.regrades);
      if (!have_same_conditions(for_new_files, today) || (options.regrades && is_chosen))
        for_new_files = for_regrade;
    }
    for (Enrolment& one : ledger.students) {
      const bool may_change = is_chosen && (only_student == 0 || only_student == one.number);
      for (StudentAttempt& attempt : one.attempts) {
        if (!attempt.work.contains(id) || attempt.work[id].file.empty()) continue;
        std::string& judged_in = attempt.work[id].judged_in;
        if (may_change && is_regrade) judged_in = for_regrade;
        if (judged_in.empty() || (may_change && !have_same_conditions(judged_in, for_new_files)))
          judged_in = for_new_files;
      }
    }
  }
}

bool ClassRun::commit() {
  if (is_new) {
    create_results_folder(folder.root());
    lock();
    if (fs::exists(folder.root() / kClassFile)) return false;
  }
  save_class_file(folder, settings, ledger);
  if (is_migrating_) keep_state_before_migration(folder.root());
  folder.commit(kClassFile);
  if (is_migrating_) remove_migrated_state(folder.root());
  return true;
}

void ClassRun::lock_and_catch_up() {
  open();
  assignment = assignment_in(ledger);
  save_class_file(folder, settings, ledger);
}

}  // namespace warplab
