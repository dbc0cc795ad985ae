#include "grader/teach/classroom/enrolment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/teach/gradebook/names.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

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

bool share_a_key(const std::string& first, const std::string& second) {
  const std::set<std::string> keys = gradebook::name_keys(first);
  return std::ranges::any_of(gradebook::name_keys(second),
                             [&](const std::string& key) { return keys.contains(key); });
}

Enrolment* find_known(Ledger& ledger, const Student& student) {
  for (const auto is_same : {has_same_id, has_same_name}) {
    for (Enrolment& known : ledger.students) {
      if (is_same(known.student, student) ||
          (!known.new_name.empty() && is_same(known.as_on_platform(), student)))
        return &known;
    }
  }
  // As when one student's files came by mail, in a folder that is named in another way.
  std::vector<Enrolment*> alike;
  for (Enrolment& known : ledger.students) {
    if (known.student.id.empty() != student.id.empty() &&
        share_a_key(bare_name(known.student), bare_name(student)))
      alike.push_back(&known);
  }
  return alike.size() == 1 ? alike[0] : nullptr;
}

// One with this id and another name.
Enrolment* find_by_id_alone(Ledger& ledger, const Student& student) {
  const auto found = std::ranges::find_if(ledger.students, [&](const Enrolment& known) {
    return !student.id.empty() && known.student.id == student.id &&
           known.student.platform == student.platform && !known.attempts.empty();
  });
  return found != ledger.students.end() ? &*found : nullptr;
}

bool is_called(const Student& student, const std::vector<std::string>& logins,
               const std::string& name, bool is_strict) {
  if (is_strict)
    return student.name == name || student.id == name || std::ranges::count(logins, name) > 0;
  const auto is_login = [&](const std::string& login) {
    return gradebook::fold(login) == gradebook::fold(name);
  };
  return std::ranges::any_of(logins, is_login) || share_a_key(bare_name(student), name);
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

// Whether it is one of the attempts already, which then takes what is new in it.
bool merge_into(std::vector<StudentAttempt>& attempts, StudentAttempt& given,
                bool is_new_download) {
  const bool is_stamped = !given.time.empty() || given.upload != 0;
  for (auto known = attempts.rbegin(); known != attempts.rend(); ++known) {
    const bool has_same_path = known->download == given.download;
    // In a new download, an old text that follows another was handed in again.
    const bool may_be_it =
        is_stamped || known == attempts.rbegin() || has_same_path || !is_new_download;
    if (may_be_it && is_same_attempt(*known, given)) {
      given.work.merge(known->work);
      known->work = std::move(given.work);
      known->flags = std::move(given.flags);
      if (given.upload != 0 && is_new_download) known->is_late = given.is_late;
      known->upload = std::max(known->upload, given.upload);
      known->time = std::max(known->time, given.time);
      return true;
    }
    if (has_same_path && !is_stamped) break;  // the download itself has changed since
  }
  return false;
}

void add_attempt(std::vector<StudentAttempt>& attempts, StudentAttempt given,
                 bool is_new_download) {
  std::erase_if(attempts,
                [](const StudentAttempt& attempt) { return !attempt.kept_sheet.empty(); });
  if (merge_into(attempts, given, is_new_download)) return;
  const auto later = std::ranges::find_if(
      attempts, [&](const StudentAttempt& known) { return std::is_gt(by_age(known, given)); });
  attempts.insert(later, std::move(given));
}

// With the file's name, since a download of one student can be the same by chance.
std::uint64_t fingerprint_of(const fs::path& download, const std::vector<Submission>& submissions,
                             const std::vector<StudentAttempt>& attempts) {
  std::string text = download.filename();
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    text += fmt::format("\n{} {} {}", submissions[i].student.name, attempts[i].upload,
                        attempts[i].is_late);
    for (const auto& [exercise, work] : attempts[i].work) text += work.file;
  }
  return fingerprint(text);
}

}  // namespace

void add_download(Ledger& ledger, StoredFiles& files, const fs::path& download,
                  const std::vector<Submission>& submissions,
                  const std::vector<Exercise>& exercises, const std::string& only) {
  const fs::path whole = fs::weakly_canonical(download);
  std::vector<StudentAttempt> latest;
  latest.reserve(submissions.size());
  for (const Submission& submission : submissions)
    latest.push_back(attempt_of(submission, files,
                                submission.download.empty() ? whole : whole / submission.download,
                                exercises));
  const std::uint64_t contents = fingerprint_of(whole, submissions, latest);
  const bool is_new = !ledger.downloads.contains(contents);
  if (only.empty()) ledger.downloads.insert(contents);

  for (std::size_t i = 0; i < submissions.size(); ++i) {
    const Student& student = submissions[i].student;
    Enrolment* known = find_known(ledger, student);
    if (Enrolment* other = known == nullptr ? find_by_id_alone(ledger, student) : nullptr) {
      if (is_same_attempt(other->attempts.back(), latest[i]) && !submissions[i].edited.empty()) {
        known = other;
      } else {
        latest[i].flags.push_back(fmt::format(
            "{} has the same id. Check that they are two students.", other->student.name));
      }
    }
    if (!only.empty() && (known == nullptr || known->student.name != only)) continue;
    Enrolment& enrolment = known != nullptr ? *known : enrol(ledger, student);
    if (student.platform != Platform::none && is_new) {
      enrolment.student = {enrolment.student.name, student.platform, student.id};
      enrolment.new_name =
          bare_name(student) == bare_name(enrolment.student) ? "" : bare_name(student);
      if (!enrolment.new_name.empty()) enrolment.aliases.insert(enrolment.new_name);
    }
    for (const Submission& earlier : submissions[i].earlier)
      add_attempt(enrolment.attempts, attempt_of(earlier, files, latest[i].download, exercises),
                  is_new);
    add_attempt(enrolment.attempts, std::move(latest[i]), is_new);
  }
}

StudentFinder::StudentFinder(Ledger& ledger, const GradebookOptions& gradebook) : ledger_(ledger) {
  if (gradebook.file.empty()) return;
  std::vector<Grade> grades;
  for (const Enrolment& one : ledger.students) {
    if (one.attempts.empty()) continue;
    authors_.push_back(one.student.name);
    grades.push_back({.student = one.as_on_platform(), .score = std::nullopt});
  }
  enrolled_ = read_enrolled(gradebook, grades);
}

Enrolment& StudentFinder::enrolment_of(const Enrolled& person) {
  Enrolment* known = find_known(ledger_, person.grade && !person.is_in_group
                                             ? ledger_.find(author_for(person))->student
                                             : person.student);
  Enrolment& enrolment = known != nullptr ? *known : enrol(ledger_, person.student);
  if (person.is_in_group && enrolment.attempts.empty()) enrolment.group = author_for(person);
  return enrolment;
}

Enrolment& StudentFinder::find(const std::string& name, const std::string& where) {
  for (const bool is_strict : {true, false}) {
    std::vector<Enrolment*> known;
    const Enrolled* listed = nullptr;
    std::vector<std::string> names;
    const auto note = [&](const Student& student) {
      names.push_back(student.id.empty()
                          ? student.name
                          : fmt::format("{} (id {})", bare_name(student), student.id));
    };
    for (Enrolment& one : ledger_.students) {
      if (!is_called(one.student, {one.aliases.begin(), one.aliases.end()}, name, is_strict))
        continue;
      known.push_back(&one);
      note(one.student);
    }
    for (const Enrolled& person : enrolled_) {
      if (!is_called(person.student, person.logins, name, is_strict)) continue;
      // A name as grades.csv has it is meant for that row. A group's number can be a student's too.
      const bool is_known = std::ranges::any_of(known, [&](const Enrolment* one) {
        return one->student.name == name ||
               (one->student.name == author_for(person) && !person.is_in_group) ||
               (one->attempts.empty() && one->student.id == person.student.id) ||
               (is_strict && !person.is_in_group);
      });
      if (is_known) continue;
      listed = &person;
      note(person.student);
    }
    if (names.size() > 1)
      throw UsageError(fmt::format(
          "{}: '{}' could be {}. Write the name as grades.csv has it, the id or a login.", where,
          name, fmt::join(names, " or ")));
    if (!known.empty()) return *known[0];
    if (listed == nullptr) continue;
    Enrolment& found = enrolment_of(*listed);
    found.aliases.insert(name);
    return found;
  }
  throw UsageError(fmt::format(
      "{}: no student is called '{}'. Write the name or the id as grades.csv has it. For "
      "one who has handed nothing in, or is in a group, add --gradebook.",
      where, name));
}

void StudentFinder::note_worksheet() {
  std::map<std::string, double> hours;        // by author
  std::map<std::string, std::string> groups;  // by a member's id
  for (const Enrolled& person : enrolled_) {
    if (!person.student.id.empty())
      groups[person.student.id] = person.is_in_group ? author_for(person) : "";
    if (person.grade && person.hours_late)
      hours[author_for(person)] = std::max(hours[author_for(person)], *person.hours_late);
  }
  for (Enrolment& one : ledger_.students) {
    if (one.attempts.empty() && groups.contains(one.student.id)) one.group = groups[one.student.id];
    if (!hours.contains(one.student.name)) continue;
    StudentAttempt& last = one.attempts.back();
    last.hours_late = hours[one.student.name];
    if (last.least_hours_late < 0 || last.hours_late < last.least_hours_late)
      last.least_hours_late = last.hours_late;
    last.most_hours_late = std::max(last.most_hours_late, last.hours_late);
  }
}

}  // namespace warplab
