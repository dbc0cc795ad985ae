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

// An override that is known keeps its place, so that it does not outrank a later one from
// elsewhere.
void replace_overrides(Enrolment& student, const std::vector<Override>& given,
                       const auto& is_replaced) {
  std::erase_if(student.overrides, [&](const Override& known) {
    return is_replaced(known) && std::ranges::count(given, known) == 0;
  });
  for (const Override& one : given) {
    if (std::ranges::count(student.overrides, one) == 0) student.overrides.push_back(one);
  }
}

}  // namespace

void import_overrides(const fs::path& file, Roster& roster, Ledger& ledger) {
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
    const auto same = std::ranges::find(own, one.exercise, &Override::exercise);
    if (same != own.end() && *same != one)
      refuse(place, "an earlier line sets the same grade. Remove one of them.");
    own.push_back(one);
  }
  for (Enrolment& student : ledger.students)
    replace_overrides(student, given[student.number],
                      [&](const Override& one) { return one.origin == origin; });
}

void import_edited_grades(const History& history, Ledger& ledger) {
  if (!history.was_edited(kGradesFile)) return;
  const fs::path file = history.folder().find(kGradesFile);
  const std::vector<GradesRow> rows = read_grades_csv(file);
  history.refuse_older_copy(rows);
  std::map<std::string, const Standing*> unread;
  for (const Standing& standing : history.last().standings)
    unread[as_read_back(standing.label)] = &standing;
  for (const GradesRow& row : rows) {
    const std::string place = fmt::format("{}:{}", file.string(), row.line);
    const auto found = unread.extract(row.cell("student"));
    if (!found)
      refuse(place,
             fmt::format(
                 "'{}' is no student of this class, or stands here twice. If a spreadsheet "
                 "changed the name, put it back. Otherwise take the row out, and use --overrides.",
                 row.cell("student")));
    for (const std::string& heading : edited_headings(*found.mapped(), row)) {
      const std::string exercise = heading == "score" ? "" : heading;
      std::vector<Override> given;
      if (!row.cell(heading).empty()) {
        given = {
            checked_override(exercise, row.cell(heading), history.last().ledger.assignment, place)};
        given[0].reason = "Changed by hand in grades.csv.";
        given[0].origin = kGradesFile;
      }
      replace_overrides(ledger.student(found.mapped()->number), given, [&](const Override& one) {
        return one.origin == kGradesFile && one.exercise == exercise;
      });
    }
  }
}

}  // namespace warplab
