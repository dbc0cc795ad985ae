#include "grader/teach/classroom/enrolment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/teach/gradebook/names.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

// Without the id that tells namesakes apart.
std::string bare_name(const Student& student) {
  const std::string suffix = fmt::format(" ({})", student.id);
  return student.name.substr(
      0, student.name.size() - (student.name.ends_with(suffix) ? suffix.size() : 0));
}

// Moodle numbers its groups apart from its students, so there an id needs the name too.
bool has_same_id(const Student& known, const Student& given) {
  return !given.id.empty() && known.id == given.id &&
         (known.platform == given.platform || known.platform == Platform::none) &&
         (known.platform == Platform::canvas || bare_name(known) == bare_name(given));
}

bool has_same_name(const Student& known, const Student& given) {
  const bool ids_differ = !known.id.empty() && !given.id.empty() && known.id != given.id &&
                          (known.platform == given.platform || known.platform == Platform::none);
  return known.name == given.name && !ids_differ;
}

Enrolment& enrol(Ledger& ledger, Student student) {
  if (ledger.find(student.name) != nullptr && !student.id.empty())
    student.name = fmt::format("{} ({})", bare_name(student), student.id);
  const std::string wanted = student.name;
  for (int n = 2; ledger.find(student.name) != nullptr; ++n)
    student.name = fmt::format("{} ({})", wanted, n);
  return ledger.students.emplace_back(Enrolment{.student = std::move(student)});
}

Enrolment* find_known(Ledger& ledger, const Student& student) {
  for (const auto is_same : {has_same_id, has_same_name}) {
    for (Enrolment& known : ledger.students) {
      if (is_same(known.student, student)) return &known;
    }
  }
  return nullptr;
}

bool is_called(const Student& student, const std::vector<std::string>& logins,
               const std::string& name, bool is_strict) {
  if (is_strict)
    return student.name == name || student.id == name || std::ranges::count(logins, name) > 0;
  const auto is_login = [&](const std::string& login) {
    return gradebook::fold(login) == gradebook::fold(name);
  };
  const std::set<std::string> keys = gradebook::name_keys(name);
  return std::ranges::any_of(logins, is_login) ||
         std::ranges::any_of(gradebook::name_keys(bare_name(student)),
                             [&](const std::string& key) { return keys.contains(key); });
}

StudentAttempt attempt_of(const Submission& submission, StoredFiles& files,
                          const std::string& download, const std::vector<Exercise>& exercises) {
  StudentAttempt attempt{.download = download,
                         .time = submission.attempt,
                         .upload = submission.upload,
                         .is_late = submission.is_late,
                         .is_unreadable = submission.is_unreadable,
                         .flags = submission.flags};
  for (const Exercise& exercise : exercises) {
    const fs::path file = submission.file_of(exercise);
    const auto doubt = submission.doubts.find(exercise.id());
    attempt.work[exercise.id()] = {file.empty() ? "" : files.add(file),
                                   submission.edited.contains(exercise.id()),
                                   doubt != submission.doubts.end() ? doubt->second : ""};
  }
  return attempt;
}

// By what the platform says, if it says it of both.
std::strong_ordering by_age(const StudentAttempt& a, const StudentAttempt& b) {
  if (!a.time.empty() && !b.time.empty()) return a.time <=> b.time;
  return a.upload != 0 && b.upload != 0 ? a.upload <=> b.upload : std::strong_ordering::equal;
}

bool is_same_attempt(const StudentAttempt& known, const StudentAttempt& given) {
  return std::is_eq(by_age(known, given)) && known.is_unreadable == given.is_unreadable &&
         std::ranges::all_of(given.work, [&](const auto& work) {
           return !known.work.contains(work.first) || known.work.at(work.first) == work.second;
         });
}

void add_attempt(std::vector<StudentAttempt>& attempts, StudentAttempt given) {
  std::erase_if(attempts,
                [](const StudentAttempt& attempt) { return !attempt.kept_sheet.empty(); });
  const bool is_stamped = !given.time.empty() || given.upload != 0;
  for (auto known = attempts.rbegin(); known != attempts.rend(); ++known) {
    if (is_same_attempt(*known, given)) {
      given.work.merge(known->work);
      known->work = std::move(given.work);
      known->flags = std::move(given.flags);
      if (given.upload != 0) known->is_late = given.is_late;
      known->upload = std::max(known->upload, given.upload);
      known->time = std::max(known->time, given.time);
      return;
    }
    // The download itself has changed since, so this is new even if it is an old text again.
    if (known->download == given.download && !is_stamped) break;
  }
  const auto later = std::ranges::find_if(
      attempts, [&](const StudentAttempt& known) { return std::is_gt(by_age(known, given)); });
  attempts.insert(later, std::move(given));
}

}  // namespace

void add_download(Ledger& ledger, StoredFiles& files, const fs::path& download,
                  const std::vector<Submission>& submissions,
                  const std::vector<Exercise>& exercises, const std::string& only) {
  for (const Submission& submission : submissions) {
    Enrolment* known = find_known(ledger, submission.student);
    if (!only.empty() && (known == nullptr || known->student.name != only)) continue;
    Enrolment& enrolment = known != nullptr ? *known : enrol(ledger, submission.student);
    if (submission.student.platform != Platform::none)
      enrolment.student = {enrolment.student.name, submission.student.platform,
                           submission.student.id};
    const fs::path whole = fs::weakly_canonical(download);
    const std::string path = submission.download.empty() ? whole : whole / submission.download;
    for (const Submission& earlier : submission.earlier)
      add_attempt(enrolment.attempts, attempt_of(earlier, files, path, exercises));
    add_attempt(enrolment.attempts, attempt_of(submission, files, path, exercises));
  }
}

std::vector<Grade> blank_grades(const Ledger& ledger) {
  std::vector<Grade> grades;
  for (const Enrolment& one : ledger.students) {
    if (!one.attempts.empty() || !one.group.empty())
      grades.push_back(
          {.student = one.student, .score = std::nullopt, .is_personal = !one.group.empty()});
  }
  return grades;
}

StudentFinder::StudentFinder(Ledger& ledger, const GradebookOptions& gradebook)
    : ledger_(ledger), grades_(blank_grades(ledger)) {
  if (!gradebook.file.empty()) enrolled_ = read_enrolled(gradebook, grades_);
}

Enrolment& StudentFinder::enrolment_of(const Enrolled& person) {
  const std::string holder = person.grade ? grades_[*person.grade].student.name : "";
  Enrolment* known = person.grade && !person.is_in_group
                         ? find_known(ledger_, grades_[*person.grade].student)
                         : find_known(ledger_, person.student);
  Enrolment& enrolment = known != nullptr ? *known : enrol(ledger_, person.student);
  if (person.is_in_group && enrolment.attempts.empty()) enrolment.group = holder;
  return enrolment;
}

Enrolment& StudentFinder::find(const std::string& name, const std::string& where) {
  for (const bool is_strict : {true, false}) {
    std::vector<Enrolment*> known;
    std::vector<const Enrolled*> listed;
    std::vector<std::string> names;
    for (Enrolment& one : ledger_.students) {
      if (!is_called(one.student, {one.aliases.begin(), one.aliases.end()}, name, is_strict))
        continue;
      known.push_back(&one);
      names.push_back(one.student.name);
    }
    for (const Enrolled& person : enrolled_) {
      // Moodle's groups and students can have the same number.
      const bool is_new = known.empty() || (person.is_in_group && person.student.id == name &&
                                            known[0]->group.empty());
      if (!is_new || !is_called(person.student, person.logins, name, is_strict)) continue;
      listed.push_back(&person);
      names.push_back(person.student.name);
    }
    if (names.size() > 1)
      throw UsageError(
          fmt::format("{}: '{}' could be {}. Write the name as grades.csv has it, or a login.",
                      where, name, fmt::join(names, " or ")));
    if (!known.empty()) return *known[0];
    if (listed.empty()) continue;
    Enrolment& found = enrolment_of(*listed[0]);
    found.aliases.insert(name);
    return found;
  }
  throw UsageError(fmt::format(
      "{}: no student is called '{}'. Write the name or the id as grades.csv has it. For "
      "one who has handed nothing in, or is in a group, add --gradebook.",
      where, name));
}

void StudentFinder::note_lateness() {
  std::map<std::string, double> hours;
  for (const Enrolled& person : enrolled_) {
    if (!person.grade || !person.hours_late) continue;
    double& of_holder = hours[grades_[*person.grade].student.name];
    of_holder = std::max(of_holder, *person.hours_late);
  }
  for (Enrolment& one : ledger_.students) {
    const auto found = hours.find(one.student.name);
    if (found != hours.end() && !one.attempts.empty())
      one.attempts.back().hours_late = found->second;
  }
}

}  // namespace warplab
