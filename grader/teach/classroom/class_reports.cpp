#include "grader/teach/classroom/class_reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grader/grading/exit_status.hpp"
#include "grader/report/model_wording.hpp"
#include "grader/teach/classroom/class_page.hpp"
#include "grader/teach/classroom/class_summary.hpp"
#include "grader/teach/classroom/copies.hpp"
#include "grader/teach/classroom/student_sheets.hpp"
#include "grader/teach/classroom/uploads.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

std::string heading_of(const ClassRun& run, const std::vector<Standing>& standings) {
  std::set<std::string> sandboxes;
  for (const Standing& standing : standings)
    sandboxes.insert(standing.sandboxes.begin(), standing.sandboxes.end());
  if (sandboxes.empty()) sandboxes.emplace(name_of(run.settings.sandbox));
  const Machine& machine = run.settings.machine;
  std::string heading =
      fmt::format("Seed {}. Times are {}. Sandbox: {}.\n", run.settings.seed,
                  machine.card ? "measured on the " + machine.card->name
                               : "modelled for the " + describe_model(machine.model),
                  fmt::join(sandboxes, ", "));
  if (!run.ledger.course_name.empty())
    heading += fmt::format("Course file: {}, as it was last given.\n", run.ledger.course_name);
  return heading;
}

std::vector<gradebook::Grade> grades_of(const ClassRun& run,
                                        const std::vector<Standing>& standings) {
  std::map<int, std::optional<double>> shares;
  for (const Standing& last : run.history.last().standings) {
    if (last.score && last.max_score > 0) shares[last.number] = *last.score / last.max_score;
  }
  std::vector<gradebook::Grade> grades;
  grades.reserve(standings.size());
  for (const Standing& one : standings)
    grades.push_back({one.student, one.score, one.max_score, one.brief_sheet, shares[one.number],
                      run.ledger.student(one.number).attempts.empty()});
  return grades;
}

void put_away_stale_sheets(const std::vector<Standing>& standings, const fs::path& out,
                           const fs::path& to) {
  std::set<fs::path> current;
  for (const Standing& standing : standings) current.insert(standing.folder);
  for (const fs::path& folder : sorted_entries(out / "students")) {
    if (current.contains(folder.filename()) || fs::exists(to / folder.filename())) continue;
    fs::create_directories(to);
    fs::rename(folder, to / folder.filename());
  }
}

}  // namespace

int report_class(ClassRun& run, const ClassOptions& options) {
  const fs::path& out = options.out;
  Reported next{.cells = run.history.last().cells,
                .ids_left_alone = run.history.last().ids_left_alone,
                .standings = mark_class(run, run.history.last().standings,
                                        options.is_dry_run ? Sheets::not_written : Sheets::written),
                .ledger = run.ledger};
  std::vector<Standing> standings = next.standings;
  flag_copies(run, standings);
  std::map<std::string, std::string> files{{kGradesFile, render_grades_csv(standings)}};
  std::optional<gradebook::Filled> filled;
  std::string closing;
  if (run.gradebook) {
    filled = run.gradebook->fill(grades_of(run, standings), next.cells);
    files["gradebook.csv"] = filled->bytes;
    next.cells = filled->histories;
    next.ids_left_alone = filled->ids_left_alone;
    closing = fmt::format("\nGradebook\n  {}\n", fmt::join(filled->remarks, "\n  "));
  }
  const bool has_fault = std::ranges::any_of(standings, &Standing::has_fault);
  const std::string heading = heading_of(run, standings);
  std::string summary =
      "warplab class summary\n" + heading + render_class_summary(standings, run.notes);
  if (options.is_dry_run) {
    const std::string changes = run.history.describe_changes(standings);
    fmt::print("{}\nThis was a dry run, and nothing was written. Without --dry-run:\n{}",
               printable(summary + closing),
               changes.empty() ? "  No score would change.\n" : printable(changes));
    return has_fault ? kExitFault : kExitGraded;
  }

  const int states_before = run.history.last().kept_states;
  run.history.publish(std::move(next), files);
  const fs::path kept = out / "history" / std::to_string(run.history.last().kept_states);
  for (const fs::path& folder : {out, kept, out / ".store"}) remove_drafts(folder);
  put_away_stale_sheets(standings, out, kept / "students");
  write_file(out / "index.html", render_class_page(standings, heading));
  write_file(out / "lecture.html", render_lecture_page(standings));
  summary = printable(summary + run.history.last().changes + closing +
                      write_uploads(run, standings, filled ? &*filled : nullptr,
                                    run.history.last().ids_left_alone));
  write_file(out / "summary.txt", summary);

  if (states_before > 0 && states_before == run.history.last().kept_states)
    summary +=
        "\nThis run changed no score. The latest changes above are those of an earlier run.\n";
  summary += fmt::format("\nThe grades are in {}, and each score sheet is linked from {}.\n",
                         (out / kGradesFile).string(), (out / "index.html").string());
  if (!options.code_export.empty()) {
    write_new_folder(options.code_export, code_for_detectors(run, standings));
    summary +=
        fmt::format("The code for JPlag, MOSS or Dolos is in {}.\n", options.code_export.string());
  }
  if (has_fault)
    summary +=
        "Do what the flag of an ungraded student asks, or run the same command again to retry.\n";
  fmt::print("{}", printable(summary));
  return has_fault ? kExitFault : kExitGraded;
}

}  // namespace warplab
