#include "grader/teach/classroom/class_reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grader/report/model_wording.hpp"
#include "grader/teach/classroom/class_page.hpp"
#include "grader/teach/classroom/class_summary.hpp"
#include "grader/teach/classroom/feedback.hpp"
#include "grader/teach/classroom/student_sheets.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

std::string heading_of(const ClassSettings& settings, const std::set<std::string>& sandboxes) {
  const std::optional<Card>& card = settings.machine.card;
  return fmt::format(
      "Seed {}. Times are {}. Sandbox: {}.\n", settings.seed,
      card ? "measured on the " + card->name
           : "modelled for the " + describe_model(settings.machine.model),
      sandboxes.empty() ? "nothing ran" : fmt::format("{}", fmt::join(sandboxes, ", ")));
}

// In order of name.
std::vector<WrittenSheet> write_sheets(const ClassState& state, const ResultStore& store,
                                       const fs::path& out) {
  const StudentSheets sheets(state, out);
  const std::vector<std::string> folders = folders_of(state.ledger);
  std::vector<WrittenSheet> written(folders.size());
  for_each_in_parallel(folders.size(), [&](std::size_t i) {
    const Marking marking(state, store, state.ledger.students[i]);
    if (!marking.has_anything()) return;
    std::optional<WrittenSheet> known = sheets.find(marking, folders[i]);
    written[i] = known ? std::move(*known) : sheets.write(marking, folders[i]);
  });
  std::erase_if(written, [](const WrittenSheet& sheet) { return sheet.standing.folder.empty(); });
  std::ranges::sort(written, {}, [](const WrittenSheet& sheet) -> const std::string& {
    return sheet.standing.student.name;
  });
  return written;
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

ClassReport write_class_reports(ClassState& state, const ResultStore& store,
                                const ClassOptions& options) {
  std::vector<Standing> standings;
  std::vector<Grade> grades;
  std::set<std::string> sandboxes;
  for (WrittenSheet& sheet : write_sheets(state, store, options.out)) {
    const Standing& standing = standings.emplace_back(std::move(sheet.standing));
    const std::string& name = standing.student.name;
    const Enrolment& enrolment = *state.ledger.find(name);
    grades.push_back({enrolment.as_on_platform(), standing.score, standing.max_score,
                      std::move(sheet.brief), state.history.last_share_of(name),
                      enrolment.attempts.empty()});
    sandboxes.insert(sheet.sandboxes.begin(), sheet.sandboxes.end());
  }
  std::optional<FilledGradebook> gradebook;
  if (!options.gradebook.file.empty())
    gradebook = fill_gradebook(options.gradebook, grades, state.history.cell_histories());

  remove_drafts(options.out);
  const std::string changes =
      state.history.publish(state.ledger, render_grades_csv(standings), gradebook);
  remove_drafts(state.history.latest_folder());
  put_away_stale_sheets(standings, options.out, state.history.latest_folder() / "students");
  std::string heading = heading_of(store.settings(), sandboxes);
  if (!state.course.name.empty())
    heading += fmt::format("Course file: {}, as it was last given.\n", state.course.name);
  write_file(options.out / "index.html", render_class_page(standings, heading));
  write_file(options.out / "lecture.html", render_lecture_page(standings));
  std::string summary =
      "warplab class summary\n" + heading + render_class_summary(standings) + changes;
  if (gradebook) {
    summary += fmt::format("\nGradebook\n  {}\n", fmt::join(gradebook->remarks, "\n  "));
  } else if (fs::exists(options.out / "gradebook.csv")) {
    summary +=
        "\ngradebook.csv is from an earlier run. Pass --gradebook again before you upload it.\n";
  }
  summary = printable(
      summary + write_feedback(state.ledger, standings, grades,
                               gradebook ? gradebook->ids_left_alone : std::set<std::string>(),
                               options));
  write_file(options.out / "summary.txt", summary);

  const bool has_fault = std::any_of(standings.begin(), standings.end(),
                                     [](const Standing& standing) { return standing.has_fault; });
  summary +=
      fmt::format("\nThe grades are in {}, and each score sheet is linked from {}.\n",
                  (options.out / "grades.csv").string(), (options.out / "index.html").string());
  if (has_fault) summary += "Run the same command again to retry what is ungraded.\n";
  return {summary, has_fault};
}

}  // namespace warplab
