#include "grader/teach/classroom/attempts.hpp"

#include <fmt/format.h>

#include <fstream>
#include <ranges>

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
  return known.recorded_sheet.empty() && std::is_eq(by_age(known, given)) &&
         known.is_unreadable == given.is_unreadable &&
         std::ranges::all_of(given.work, [&](const auto& work) {
           const auto other = known.work.find(work.first);
           return other == known.work.end() || (other->second.file == work.second.file &&
                                                other->second.doubt == work.second.doubt);
         });
}

enum class Download { known, is_new, read_for_more_exercises };

void add_attempt(std::vector<StudentAttempt>& attempts, StudentAttempt given, Download download) {
  const bool is_stamped = !given.time.empty() || given.upload != 0;
  // If downloads have the texts A, B and A, the student handed A in again. But a platform that
  // still has A knows nothing of a B that came by mail.
  bool is_latest = true;
  for (auto known = attempts.rbegin(); known != attempts.rend(); ++known) {
    const bool has_same_path = known->download == given.download;
    if ((is_stamped || is_latest || has_same_path || download == Download::known) &&
        is_same_attempt(*known, given)) {
      known->work.merge(given.work);
      known->flags = std::move(given.flags);
      if (given.upload != 0 && download != Download::known) known->is_late = given.is_late;
      known->upload = std::max(known->upload, given.upload);
      known->time = std::max(known->time, given.time);
      return;
    }
    if (has_same_path && !is_stamped) break;  // the download itself has changed since
    is_latest = is_latest && known->is_by_mail && !given.is_by_mail;
  }
  // Where the platform cannot say, an attempt is at least as late as the one before.
  if (!attempts.empty() &&
      (given.is_by_mail || (!attempts.back().recorded_sheet.empty() && !is_stamped))) {
    given.is_late = attempts.back().is_late;
    std::ranges::copy_if(attempts.back().statuses, std::back_inserter(given.statuses),
                         [](const auto& status) { return status.hours_late > 0; });
  }
  const auto later = std::ranges::find_if(attempts, [&](const StudentAttempt& known) {
    const bool is_yet_to_be_read =
        download == Download::read_for_more_exercises && !is_stamped &&
        known.recorded_sheet.empty() &&
        !std::ranges::includes(std::views::keys(known.work), std::views::keys(given.work));
    return is_yet_to_be_read || std::is_gt(by_age(known, given));
  });
  given.number = static_cast<int>(attempts.size()) + 1;
  attempts.insert(later, std::move(given));
}

Enrolment& author_of(const Submission& submission, StudentAttempt& attempt, Roster& roster,
                     const gradebook::Matcher& exported) {
  using gradebook::Doubt;
  const Student& student = submission.student;
  const gradebook::Found found = roster.find(student);
  for (const std::size_t position : found.people) {
    if (roster.at(position).student == student) return roster.at(position);
  }
  if (found.doubt != Doubt::none && found.doubt != Doubt::other_name) return roster.enrol(student);
  Enrolment& known = roster.at(found.people[0]);
  if (found.doubt == Doubt::none) {
    // A name joins files that came by mail to a platform's student, unless the export has a
    // namesake. It never joins two plain folders.
    const bool has_namesake = student.id.empty() && exported.find(student).doubt == Doubt::several;
    const bool is_sure = found.evidence == gradebook::Evidence::id ||
                         (!has_namesake && (found.evidence <= gradebook::Evidence::login ||
                                            student.id.empty() != known.student.id.empty()));
    return is_sure ? known : roster.enrol(student);
  }
  // Canvas's ids are of people alone. A number in Moodle can be a group's too.
  if (student.platform == Platform::canvas) return known;
  if (known.attempts.empty()) return roster.enrol(student);
  if (!submission.edited.empty() && is_same_attempt(known.attempts.back(), attempt)) return known;
  attempt.flags.push_back(
      fmt::format("{} has the same id. If that is this student under an earlier name, give any "
                  "override or extension again "
                  "under the new name.",
                  known.label));
  return roster.enrol(student);
}

// What renaming a download leaves as it is: the times of a folder's files, or the end of an
// archive, where a zip lists its files with their times. Empty for a download inside an archive.
std::string mark_of(const fs::path& download) {
  constexpr std::uintmax_t kTailBytes = 1 << 20;
  std::string mark;
  if (fs::is_regular_file(download)) {
    mark.resize(std::min(fs::file_size(download), kTailBytes));
    const auto bytes = std::ssize(mark);
    std::ifstream(download, std::ios::binary).seekg(-bytes, std::ios::end).read(mark.data(), bytes);
  } else if (fs::is_directory(download)) {
    for (const fs::path& file : files_under(download))
      mark += fmt::format("{} ", fs::last_write_time(file).time_since_epoch().count());
  }
  return mark;
}

// Returns whether the download is new. The same contents alone do not make it a known one, since a
// student may hand an earlier text in again. It must also have the same name or the same mark.
bool remember_download(Ledger& ledger, const fs::path& download, const std::string& contents) {
  const auto is_new = [&](const std::string& key) {
    return ledger.downloads.insert(fingerprint(key + contents)).second;
  };
  const std::string mark = mark_of(download);
  const bool has_new_name = is_new(download.filename());
  const bool has_new_mark = mark.empty() || is_new(mark);
  return has_new_name && has_new_mark;
}

}  // namespace

void add_download(Ledger& ledger, ResultsFolder& folder, const fs::path& download,
                  const std::vector<Submission>& submissions,
                  const std::vector<Exercise>& exercises, const gradebook::Matcher& exported,
                  bool changes_assignment) {
  const fs::path whole = fs::weakly_canonical(download);
  std::vector<StudentAttempt> latest;
  std::map<fs::path, std::string> contents;  // by download, since a folder may hold several
  const auto download_of = [&](const Submission& submission) {
    return submission.download.empty() ? whole : whole / submission.download;
  };
  for (const Submission& submission : submissions) {
    latest.push_back(attempt_of(submission, folder, download_of(submission), exercises));
    std::string& text = contents[download_of(submission)];
    text +=
        fmt::format("\n{} {} {}", submission.student.name, submission.upload, submission.is_late);
    for (const auto& [exercise, work] : latest.back().work) text += work.file;
  }
  const bool has_new_path = ledger.downloads.insert(fingerprint(whole.string())).second;
  std::map<fs::path, Download> kinds;
  for (const auto& [path, text] : contents)
    kinds[path] = !remember_download(ledger, path, text) ? Download::known
                  : changes_assignment && !has_new_path  ? Download::read_for_more_exercises
                                                         : Download::is_new;

  Roster roster(ledger);
  for (std::size_t i = 0; i < submissions.size(); ++i) {
    const Submission& submission = submissions[i];
    const Download kind = kinds.at(download_of(submission));
    Enrolment& author = author_of(submission, latest[i], roster, exported);
    latest[i].is_by_mail =
        submission.student.platform == Platform::none && author.student.platform != Platform::none;
    if (kind != Download::known && submission.student.platform != Platform::none)
      author.student = submission.student;
    for (const Submission& earlier : submission.earlier)
      add_attempt(author.attempts, attempt_of(earlier, folder, latest[i].download, exercises),
                  kind);
    add_attempt(author.attempts, std::move(latest[i]), kind);
  }
}

}  // namespace warplab
