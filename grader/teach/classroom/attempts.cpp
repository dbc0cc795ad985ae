#include "grader/teach/classroom/attempts.hpp"

#include <fmt/format.h>

#include "grader/teach/classroom/roster.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

StudentAttempt attempt_of(const Submission& submission, ResultsFolder& folder,
                          const fs::path& download, const std::vector<Exercise>& exercises) {
  StudentAttempt attempt{.download = printable(download.string()),
                         .time = submission.attempt,
                         .upload = submission.upload,
                         .is_late = submission.is_late,
                         .is_unreadable = submission.is_unreadable,
                         .flags = submission.flags};
  for (const Exercise& exercise : exercises) {
    const fs::path file = submission.file_of(exercise);
    const auto doubt = submission.doubts.find(exercise.id());
    attempt.work[exercise.id()] = {file.empty() ? "" : folder.store_text(read_file(file)),
                                   submission.edited.contains(exercise.id()),
                                   doubt != submission.doubts.end() ? doubt->second : ""};
  }
  return attempt;
}

// By the platform's times or numbers, if both attempts have them.
std::strong_ordering by_age(const StudentAttempt& a, const StudentAttempt& b) {
  if (!a.time.empty() && !b.time.empty()) return a.time <=> b.time;
  return a.upload != 0 && b.upload != 0 ? a.upload <=> b.upload : std::strong_ordering::equal;
}

bool is_same_attempt(const StudentAttempt& known, const StudentAttempt& given) {
  return std::is_eq(by_age(known, given)) && known.is_unreadable == given.is_unreadable &&
         std::ranges::all_of(given.work, [&](const auto& work) {
           const auto other = known.work.find(work.first);
           return other == known.work.end() ||
                  (!other->second.recorded && other->second.file == work.second.file &&
                   other->second.doubt == work.second.doubt);
         });
}

void add_attempt(std::vector<StudentAttempt>& attempts, StudentAttempt given,
                 bool is_new_download) {
  // Recorded scores give way once there is a file for each that earned any points.
  std::erase_if(attempts, [&](const StudentAttempt& known) {
    return !known.recorded_sheet.empty() && std::ranges::all_of(known.work, [&](const auto& work) {
      return !work.second.is_edited ||
             (given.work.contains(work.first) && given.work[work.first].is_edited);
    });
  });
  const bool is_stamped = !given.time.empty() || given.upload != 0;
  for (auto known = attempts.rbegin(); known != attempts.rend(); ++known) {
    const bool has_same_path = known->download == given.download;
    // In a new download, an old text that follows another was handed in again.
    const bool may_be_known =
        is_stamped || known == attempts.rbegin() || has_same_path || !is_new_download;
    if (may_be_known && is_same_attempt(*known, given)) {
      known->work.merge(given.work);
      known->flags = std::move(given.flags);
      if (given.upload != 0 && is_new_download) known->is_late = given.is_late;
      known->upload = std::max(known->upload, given.upload);
      known->time = std::max(known->time, given.time);
      return;
    }
    if (has_same_path && !is_stamped) break;  // the download itself has changed since
  }
  const auto later = std::ranges::find_if(
      attempts, [&](const StudentAttempt& known) { return std::is_gt(by_age(known, given)); });
  attempts.insert(later, std::move(given));
}

Enrolment& author_of(const Submission& submission, StudentAttempt& attempt, Roster& roster) {
  using gradebook::Doubt;
  const Student& student = submission.student;
  const gradebook::Found found = roster.find(student);
  if (found.doubt != Doubt::none && found.doubt != Doubt::other_name) return roster.enrol(student);
  Enrolment& known = roster.at(found.people[0]);
  if (found.doubt == Doubt::none) {
    // A similar name joins files that came by mail to a platform's student, but never two folders.
    const bool is_sure = found.evidence <= gradebook::Evidence::login ||
                         student.name == known.student.name ||
                         student.id.empty() != known.student.id.empty();
    return is_sure ? known : roster.enrol(student);
  }
  // Canvas's ids are of people alone. A number in Moodle can be a group's too.
  if (student.platform == Platform::canvas) return known;
  if (known.attempts.empty()) return roster.enrol(student);
  if (!submission.edited.empty() && is_same_attempt(known.attempts.back(), attempt)) return known;
  attempt.flags.push_back(
      fmt::format("{} has the same id. Check that they are two students.", known.label));
  return roster.enrol(student);
}

}  // namespace

void add_download(Ledger& ledger, ResultsFolder& folder, const fs::path& download,
                  const std::vector<Submission>& submissions,
                  const std::vector<Exercise>& exercises) {
  const fs::path whole = fs::weakly_canonical(download);
  std::vector<StudentAttempt> latest;
  // The file's name counts, since two downloads of one student can be the same by chance.
  std::string contents = whole.filename();
  for (const Submission& submission : submissions) {
    latest.push_back(attempt_of(submission, folder,
                                submission.download.empty() ? whole : whole / submission.download,
                                exercises));
    contents +=
        fmt::format("\n{} {} {}", submission.student.name, submission.upload, submission.is_late);
    for (const auto& [exercise, work] : latest.back().work) contents += work.file;
  }
  const bool is_new = ledger.downloads.insert(fingerprint(contents)).second;

  Roster roster(ledger);
  for (std::size_t i = 0; i < submissions.size(); ++i) {
    const Submission& submission = submissions[i];
    Enrolment& author = author_of(submission, latest[i], roster);
    if (is_new && submission.student.platform != Platform::none)
      author.student = submission.student;
    for (const Submission& earlier : submission.earlier)
      add_attempt(author.attempts, attempt_of(earlier, folder, latest[i].download, exercises),
                  is_new);
    add_attempt(author.attempts, std::move(latest[i]), is_new);
  }
}

}  // namespace warplab
