#include "grader/teach/classroom/class_reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grader/report/html/sheet_page.hpp"
#include "grader/report/json_report.hpp"
#include "grader/report/model_wording.hpp"
#include "grader/report/sheet.hpp"
#include "grader/teach/classroom/class_page.hpp"
#include "grader/teach/classroom/class_summary.hpp"
#include "grader/teach/classroom/grades_csv.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

Report report_of(const Submission& submission, const GradedClass& graded) {
  const ClassSettings& settings = graded.store.settings();
  Report report{.labs = graded.labs, .results = {}};
  for (const Exercise& exercise : graded.exercises) {
    const fs::path file = submission.file_of(exercise);
    const Request request{exercise.id(), file, settings.seed, settings.machine};
    Judgement judgement =
        graded.store.find(graded.store.key(exercise, file))
            .value_or(Judgement{.request = request, .fault = "no run has reached it yet"});
    if (submission.is_unreadable && judgement.progress == Progress::not_started) {
      judgement = {.request = judgement.request,
                   .notes = {"Its file may be in a part that could not be read."}};
    }
    report.results.push_back(score(exercise, judgement));
  }
  return report;
}

std::string heading_of(const ClassSettings& settings, const std::set<std::string_view>& sandboxes) {
  const std::optional<Card>& card = settings.machine.card;
  return fmt::format(
      "Seed {}. Times are {}. Sandbox: {}.\n", settings.seed,
      card ? "measured on the " + card->name
           : "modelled for the " + describe_model(settings.machine.model),
      sandboxes.empty() ? "nothing ran" : fmt::format("{}", fmt::join(sandboxes, ", ")));
}

std::string write_gradebook(const std::vector<Standing>& standings, const ClassOptions& options) {
  std::vector<Grade> grades;
  grades.reserve(standings.size());
  for (const Standing& standing : standings) {
    grades.push_back({standing.student, standing.score, standing.max_score});
  }
  const FilledGradebook filled = fill_gradebook(options.gradebook, grades);
  write_file(options.out / "gradebook.csv", filled.bytes);
  std::string section = "\nGradebook\n";
  for (const std::string& remark : filled.remarks) section += fmt::format("  {}\n", remark);
  return printable(section);
}

}  // namespace

ClassReport write_class_reports(const GradedClass& graded, const ClassOptions& options) {
  std::vector<Standing> standings;
  std::set<std::string_view> sandboxes;
  FolderNames folders;
  const BenchRun published = load_published_run();
  for (const Submission& submission : graded.submissions) {
    const Report report = report_of(submission, graded);
    Standing& standing = standings.emplace_back(standing_of(submission, report));
    standing.folder = folders.take(submission.student.name);
    for (const Result& result : report.results) {
      if (result.judgement.progress == Progress::requested) continue;
      sandboxes.insert(name_of(result.judgement.request.sandbox.kind));
    }
    std::string sheet = submission.student.name + '\n';
    for (const std::string& flag : submission.flags) sheet += "Note: " + flag + '\n';
    const fs::path folder = options.out / "students" / standing.folder;
    write_file(folder / "sheet.txt",
               printable(sheet) + '\n' + render_sheet(report, false, Detail::full));
    write_file(folder / "sheet.html",
               render_sheet_page(report, submission.student.name, published));
    write_file(folder / "result.json", render_json(report));
  }

  write_file(options.out / "grades.csv", render_grades_csv(standings));
  const std::string heading = heading_of(graded.store.settings(), sandboxes);
  write_file(options.out / "index.html", render_class_page(standings, heading));
  std::string summary = "warplab class summary\n" + heading + render_class_summary(standings);
  if (!options.gradebook.file.empty()) {
    summary += write_gradebook(standings, options);
  } else if (fs::exists(options.out / "gradebook.csv")) {
    summary +=
        "\ngradebook.csv is from an earlier run. Pass --gradebook again before you upload it.\n";
  }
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
