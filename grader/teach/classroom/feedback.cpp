#include "grader/teach/classroom/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/teach/distribution/file_set.hpp"
#include "harness/support/files.hpp"

namespace warplab {
namespace {

// Both platforms split a file's name at underscores, and look for numbers among the parts.
std::string name_part(const std::string& name) {
  std::string letters = name;
  std::erase_if(letters, [](unsigned char c) { return c >= 128 || std::isalpha(c) == 0; });
  return letters.empty() ? "student" : letters.substr(0, 40);
}

}  // namespace

std::string write_feedback(const Ledger& ledger, const std::vector<Standing>& standings,
                           const std::vector<Grade>& grades,
                           const std::set<std::string>& ids_left_alone,
                           const ClassOptions& options) {
  const auto has_true_sheet = [&](const Standing& standing, const std::string& id) {
    return standing.score && !id.empty() && !ids_left_alone.contains(id);
  };
  const auto sheet_of = [&](const Standing& standing) -> PackedFile {
    return {read_file(options.out / "students" / standing.folder / "sheet.txt")};
  };
  FileSet canvas;
  std::set<Platform> platforms;
  for (const Standing& standing : standings) {
    const Student& student = standing.student;
    platforms.insert(student.platform);
    if (student.platform != Platform::canvas || !has_true_sheet(standing, student.id) ||
        student.id.starts_with("anon"))
      continue;
    // Canvas takes a comment only on a file of the student's latest submission.
    long long upload = 0;
    for (const StudentAttempt& attempt : ledger.find(student.name)->attempts)
      upload = std::max(upload, attempt.upload);
    if (upload != 0)
      canvas[fmt::format("{}_{}_{}_sheet.txt", name_part(student.name), student.id, upload)] =
          sheet_of(standing);
  }
  // A download's numbers may be those of groups, which Moodle would take for students'.
  FileSet moodle;
  if (platforms.contains(Platform::moodle) && !options.gradebook.file.empty()) {
    for (const Enrolled& person : read_enrolled(options.gradebook, grades)) {
      const Student& student = person.student;
      if (student.platform != Platform::moodle || !person.grade ||
          !has_true_sheet(standings[*person.grade], student.id))
        continue;
      moodle[fmt::format("{}_{}_assignsubmission_file_/sheet.txt", name_part(student.name),
                         student.id)] = sheet_of(standings[*person.grade]);
    }
  }

  std::string text;
  const fs::path folder = options.out / "feedback";
  remove_drafts(folder);
  const auto pack = [&](const char* name, const FileSet& files, const char* where) {
    if (files.empty()) return static_cast<void>(fs::remove(folder / name));
    fs::create_directories(folder);
    replace_zip(folder / name, files);
    text += fmt::format("  feedback/{} is for {}. Sheets in it: {}.\n", name, where, files.size());
  };
  pack("canvas.zip", canvas, "Canvas's \"Re-Upload Submissions\"");
  pack("moodle.zip", moodle, "Moodle's \"Upload multiple feedback files in a zip\"");
  if (platforms.contains(Platform::moodle) && moodle.empty())
    text +=
        "  To get the sheets as an upload for Moodle, give its grading worksheet with "
        "--gradebook.\n";
  if (platforms.contains(Platform::blackboard) && options.gradebook.file.empty())
    text +=
        "  Blackboard takes the sheets as comments in gradebook.csv. Download the column with its "
        "comments, and give that with --gradebook.\n";
  return text.empty() ? "" : "\nFeedback\n" + text;
}

}  // namespace warplab
