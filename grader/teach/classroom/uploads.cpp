#include "grader/teach/classroom/uploads.hpp"

#include <fmt/format.h>

#include <utility>

#include "grader/report/terminal.hpp"
#include "grader/teach/distribution/file_set.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// Both platforms split a file's name at underscores, and look for numbers among the parts.
std::string name_part(std::string letters) {
  std::erase_if(letters, [](unsigned char c) { return c >= 128 || std::isalpha(c) == 0; });
  return letters.empty() ? "student" : letters.substr(0, 40);
}

}  // namespace

std::string write_uploads(const GradedClass& graded, const std::vector<Standing>& standings,
                          const gradebook::Filled* filled,
                          const std::set<std::string>& ids_left_alone) {
  const fs::path& out = graded.folder.root();
  const auto sheet_of = [&](const Standing& standing) -> PackedFile {
    return {read_file(out / "students" / standing.folder / "sheet.txt")};
  };
  FileSet canvas;
  std::set<Platform> platforms;
  for (const Standing& standing : standings) {
    const Student& student = standing.student;
    platforms.insert(student.platform);
    // Canvas takes a comment only on a file of the student's latest submission.
    long long upload = 0;
    for (const StudentAttempt& attempt : graded.ledger.student(standing.number).attempts)
      upload = std::max(upload, attempt.upload);
    if (upload != 0 && standing.score && !student.id.starts_with("anon") &&
        !ids_left_alone.contains(student.id))
      canvas[fmt::format("{}_{}_{}_sheet.txt", name_part(student.name), student.id, upload)] =
          sheet_of(standing);
  }
  // In a group assignment, some versions of Moodle read a folder's number as a participant's and
  // others as a group's. No name is safe in both.
  FileSet moodle;
  bool has_groups = false;
  for (const auto& [person, grade] :
       filled != nullptr ? filled->entered : decltype(filled->entered){}) {
    const Student& student = person->student;
    has_groups = has_groups || !person->group.empty();
    if (student.platform == Platform::moodle && !student.id.empty())
      moodle[fmt::format("{}_{}_assignsubmission_file_/sheet.txt", name_part(student.name),
                         student.id)] = sheet_of(standings[grade]);
  }
  if (has_groups) moodle.clear();

  std::vector<std::string> steps;
  if (filled != nullptr) {
    steps = {
        "If anyone has entered a grade since you exported the gradebook, export it again and rerun "
        "with "
        "that file. An old export would undo their work.",
        "Upload gradebook.csv."};
  } else if (platforms != std::set{Platform::none} || fs::exists(out / "gradebook.csv")) {
    steps = {
        "Export the gradebook, or on Moodle the grading worksheet, and rerun with --gradebook."};
    if (fs::exists(out / "gradebook.csv"))
      steps[0] += " The gradebook.csv here is from an earlier run.";
  }
  remove_drafts(out / "feedback");
  const auto pack = [&](const char* name, const FileSet& files, const char* where) {
    if (files.empty()) return remove_zip(out / "feedback" / name);
    replace_zip(out / "feedback" / name, files);
    steps.push_back(fmt::format("After the grades, upload feedback/{} with {}. Sheets in it: {}.",
                                name, where, files.size()));
  };
  pack("canvas.zip", canvas, "\"Re-Upload Submissions\"");
  pack("moodle.zip", moodle, "\"Upload multiple feedback files in a zip\"");
  if (has_groups)
    steps.emplace_back(
        "Groups get their sheets only as the worksheet's comments. Moodle could give a zip's "
        "sheet to another group.");

  std::string text;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::string start = fmt::format("  {}. ", i + 1);
    for (const std::string& line : wrap(steps[i], kSheetColumns - start.size()))
      text += std::exchange(start, "     ") + line + '\n';
  }
  return text.empty() ? "" : "\nTo upload, in this order\n" + text;
}

}  // namespace warplab
