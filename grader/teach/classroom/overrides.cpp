#include "grader/teach/classroom/overrides.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "grader/teach/classroom/grades_csv.hpp"
#include "grader/teach/gradebook/names.hpp"
#include "grader/teach/gradebook/numbers.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

[[noreturn]] void refuse(const std::string& place, const std::string& problem) {
  throw UsageError(place + ": " + problem);
}

// Every grade that a person gives passes through here. An empty `exercise` means the total.
Override checked_override(std::string_view exercise, std::string_view score,
                          const std::vector<Assigned>& assignment, const std::string& place) {
  double most = 0;
  std::vector<std::string> ids;
  std::vector<std::string> fitting;
  const std::string name = gradebook::fold(exercise);
  for (const Assigned& one : assignment) {
    ids.push_back(one.id);
    if (!name.empty() && name != one.id && !one.id.ends_with('/' + name) &&
        !(one.id + ".cu").ends_with('/' + name))
      continue;
    fitting.push_back(one.id);
    most = rounded_points(most + one.correctness_points + one.speed_points);
  }
  if (!name.empty() && fitting.size() != 1)
    refuse(place,
           fmt::format("no exercise '{}' is graded here. Leave the cell empty for the total, "
                       "or write one of: {}",
                       exercise, fmt::join(ids, ", ")));
  const std::optional<double> number = gradebook::parse_number(score);
  if (!number || *number < 0 || *number > most || gradebook::has_unclear_mark(score))
    refuse(place,
           fmt::format("the score is '{0}', and {1} is worth {2}. Write a number from 0 to {2}, "
                       "with up to two decimals.",
                       score, name.empty() ? "the assignment" : fitting[0], most));
  return {name.empty() ? "" : fitting[0], rounded_points(*number)};
}

// A spreadsheet that was open during a run saves the scores from before that run, and each would
// become an override. Its row then differs in more than one cell, and has an earlier score. If
// a column of scores was deleted, the cell that would differ may be gone.
void refuse_older_row(const GradesRow& row, const Standing& standing, History& history,
                      const std::string& place) {
  const auto edited = edited_scores(standing, row);
  const bool differs_elsewhere =
      !std::ranges::all_of(scores_by_heading(standing),
                           [&](const auto& score) { return row.cells.contains(score.first); }) ||
      row.cell("adjustments") !=
          as_read_back(fmt::format("{}", fmt::join(standing.adjustments, " | "))) ||
      gradebook::parse_number(row.cell("max_score")).value_or(standing.max_score) !=
          standing.max_score;
  if (edited.empty() || (edited.size() == 1 && !differs_elsewhere)) return;
  if (const std::optional<int> state = history.state_that_had(standing.number, edited))
    refuse(
        place,
        fmt::format(
            "this row seems to be saved from an older copy, like that in history/{}. Move the file "
            "away, so that it is written anew, and give your grades with --overrides.",
            *state));
}

// Whether the total is the sum of the exercises' scores, with no penalty or override.
bool adds_up(const std::map<std::string, std::optional<double>>& scores) {
  double rest = 0;
  for (const auto& [heading, score] : scores)
    rest += score.value_or(std::nan("")) * (heading == "score" ? 1 : -1);
  return std::abs(rest) < 1e-6;
}

}  // namespace

void import_overrides(const fs::path& file, const fs::path& results, Roster& roster,
                      Ledger& ledger) {
  const gradebook::Table table =
      gradebook::parse_titled_table(read_user_text(file), "student", file);
  const gradebook::Row& header = table.rows[0];
  std::multimap<std::string, std::size_t> columns;
  for (std::size_t i = 0; i < header.cells.size(); ++i)
    columns.emplace(gradebook::squash(header[i]), i);
  for (const char* heading : {"student", "exercise", "score", "reason"}) {
    if (columns.count(heading) != 1)
      refuse(fmt::format("{}:{}", file.string(), header.line),
             fmt::format("the column '{}' is missing or repeated. The headings must include: "
                         "student,exercise,score,reason",
                         heading));
  }

  const std::string origin = printable(fs::weakly_canonical(file).string());
  const std::string from_results =
      printable(fs::relative(fs::absolute(file), fs::absolute(results)).string());
  std::map<int, std::vector<Override>> given;
  for (const gradebook::Row& row : std::span(table.rows).subspan(1)) {
    const std::string place = fmt::format("{}:{}", file.string(), row.line);
    const auto cell = [&](const char* heading) {
      return std::string(row[columns.find(heading)->second]);
    };
    // A decimal comma with no quotes splits the score, and moves the cells after it.
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if ((header[i].empty() && !row[i].empty()) ||
          (i >= header.cells.size() && table.separator == ',' &&
           gradebook::parse_number(row[columns.find("score")->second + 1])))
        refuse(
            place,
            fmt::format("this has a cell under no heading. Put quotes around any that holds '{}'.",
                        table.separator));
    }
    if (cell("student").empty()) refuse(place, "the student is missing.");
    std::vector<Override>& own = given[roster.require(cell("student"), place).number];
    Override one = checked_override(cell("exercise"), cell("score"), ledger.assignment, place);
    if (cell("reason").empty() || gradebook::parse_number(cell("reason")))
      refuse(place, "the reason is missing. The student will see it.");
    one.reason = replace_all(cell("reason"), "\n", " ");
    one.origin = origin;
    one.origin_from_results = from_results;
    const auto same = std::ranges::find(own, one.exercise, &Override::exercise);
    if (same != own.end() && *same != one)
      refuse(place, "an earlier line sets the same grade. Remove one of them.");
    own.push_back(one);
  }
  // A row that is known keeps its place, so that it does not outrank a later override from
  // elsewhere.
  for (Enrolment& student : ledger.students) {
    const std::vector<Override>& rows = given[student.number];
    for (Override& known : student.overrides) {
      if (known.origin != origin && known.origin_from_results != from_results) continue;
      known.origin = origin;
      known.origin_from_results = from_results;
    }
    std::erase_if(student.overrides, [&](const Override& known) {
      return known.origin == origin && std::ranges::count(rows, known) == 0;
    });
    for (const Override& one : rows) {
      if (std::ranges::count(student.overrides, one) == 0) student.overrides.push_back(one);
    }
  }
}

void import_edited_grades(History& history, Ledger& ledger) {
  if (!history.was_edited(kGradesFile)) return;
  const fs::path file = history.folder().find(kGradesFile);
  std::map<std::string, const Standing*> unread;
  for (const Standing& standing : history.last().standings)
    unread[as_read_back(standing.label)] = &standing;
  for (const GradesRow& row : read_grades_csv(file)) {
    const std::string place = fmt::format("{}:{}", file.string(), row.line);
    const auto found = unread.extract(row.cell("student"));
    if (!found)
      refuse(place,
             fmt::format(
                 "'{}' is no student of this class, or stands here twice. If a spreadsheet "
                 "changed the name, put it back. Otherwise take the row out, and use --overrides.",
                 row.cell("student")));
    const Standing& standing = *found.mapped();
    refuse_older_row(row, standing, history, place);
    auto edited = edited_scores(standing, row);
    auto all = edited;
    all.merge(scores_by_heading(standing));
    // A total that has only followed its exercises is no override.
    if (adds_up(scores_by_heading(standing)) && adds_up(all)) edited.erase("score");
    std::vector<Override>& overrides = ledger.student(standing.number).overrides;
    for (const auto& [heading, score] : edited) {
      const std::string exercise = heading == "score" ? "" : heading;
      std::erase_if(overrides, [&](const Override& one) {
        return one.origin == kGradesFile && one.exercise == exercise;
      });
      if (row.cell(heading).empty()) continue;
      overrides.push_back(
          {exercise,
           checked_override(exercise, row.cell(heading), history.last().ledger.assignment, place)
               .score,
           "Changed by hand in grades.csv.", kGradesFile});
    }
  }
}

}  // namespace warplab
