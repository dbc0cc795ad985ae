#include "grader/teach/classroom/student_sheets.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "grader/report/bench_figures.hpp"
#include "grader/report/html/sheet_page.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/sheet.hpp"
#include "grader/teach/classroom/judgements.hpp"
#include "grader/teach/classroom/stored_json.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

// Changes when the file does, and when a power cut has emptied it.
std::string stamp_of(const fs::path& file) {
  struct stat status {};
  stat(file.c_str(), &status);
  return fmt::format("{} {}.{}\n", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

void write_sheets(const Marks& marks, const ResultsFolder& folder, const fs::path& place) {
  static const BenchRun published = load_published_run();
  const Report& report = marks.report;
  remove_drafts(place);
  if (!marks.recorded_sheet.empty()) {
    std::string text = read_file(folder.text_file(marks.recorded_sheet));
    std::string since;
    for (const Result& result : report.results) {
      if (result.judgement.progress > Progress::not_started)
        since += render_exercise(result, false, report.options);
    }
    for (const std::string& adjustment : report.adjustments) since += printable(adjustment) + '\n';
    if (!since.empty())
      text += fmt::format("{}Final score: {}/{}\n", since, report.score(), report.max_score());
    return write_file(place / "sheet.txt", text);
  }
  std::string opening = marks.standing.label + '\n';
  for (const std::string& flag : marks.flags) opening += "Note: " + flag + '\n';
  write_file(place / "sheet.txt",
             printable(opening) + '\n' + render_sheet(report, false, Detail::full));
  write_file(place / "sheet.html", render_sheet_page(report, marks.standing.label, published));
  write_file(place / "result.json", render_json(report));
}

}  // namespace

std::vector<Standing> mark_class(const GradedClass& graded, const std::vector<Standing>& last,
                                 Sheets sheets) {
  const Ledger& ledger = graded.ledger;
  std::string shared = stamp_of("/proc/self/exe") + ledger.course_text +
                       stored_text(ledger.assignment) + stored_text(ledger.judging_in);
  for (const Exercise& exercise : graded.assignment.exercises)
    shared += read_file(exercise.lab_folder / "lab.yaml");
  shared = std::to_string(fingerprint(shared));
  std::map<std::uint64_t, const Standing*> by_digest;
  for (const Standing& standing : last) by_digest[standing.digest] = &standing;

  // In the ledger's order, so that a new student never takes an earlier one's folder.
  FolderNames names;
  std::vector<Standing> standings;
  for (const Enrolment& one : ledger.students) {
    if (one.has_row()) standings.push_back({.number = one.number, .folder = names.take(one.label)});
  }
  for_each_in_parallel(standings.size(), [&](std::size_t i) {
    Standing& standing = standings[i];
    const Enrolment& student = ledger.student(standing.number);
    const Marking marking(graded, student);
    const fs::path place = graded.folder.root() / "students" / standing.folder;
    std::string inputs = shared + standing.folder + stored_text(student, -1);
    if (&marking.author() != &student) inputs += stored_text(marking.author(), -1);
    for (const auto& [exercise, work] : marking.needed())
      inputs += stamp_of(graded.folder.find(judgement_name(work)));
    const auto digest = [&] {
      return fingerprint(inputs + stamp_of(place / "sheet.txt") + stamp_of(place / "sheet.html") +
                         stamp_of(place / "result.json"));
    };
    if (const auto known = by_digest.find(digest()); known != by_digest.end()) {
      standing = *known->second;
      return;
    }
    Marks marks = marking.mark();
    marks.standing.folder = standing.folder;
    if (sheets == Sheets::written) write_sheets(marks, graded.folder, place);
    standing = marks.standing;
    if (marks.recorded_sheet.empty()) standing.brief_sheet = render_sheet(marks.report, false);
    standing.digest = digest();
  });
  std::ranges::sort(standings, {}, &Standing::label);
  return standings;
}

}  // namespace warplab
