#include "grader/teach/classroom/grades_csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/teach/gradebook/table.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::string_view kFormulaStarts = "=+-@";

std::string number_cell(std::optional<double> number) {
  return number ? fmt::to_string(*number) : "";
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell;
  bool may_start_cell = true;
  for (char c : printable(text)) {
    if (c == '\n' || c == '\t') c = ' ';
    if (may_start_cell && kFormulaStarts.find(c) != std::string_view::npos) cell += '\'';
    // Where the list separator is a semicolon, spreadsheets split there, even inside our quotes.
    may_start_cell = c == ';' || (may_start_cell && (c == ' ' || c == '"'));
    cell += c;
  }
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + replace_all(cell, "\"", "\"\"") + '"';
}

std::string render_grades_csv(const std::vector<Standing>& standings) {
  std::string text = "student,score,max_score,status,id,late";
  if (!standings.empty()) {
    for (const ExerciseStanding& exercise : standings[0].exercises) text += ',' + exercise.id;
  }
  const bool has_adjustments =
      std::ranges::any_of(standings, [](const Standing& one) { return !one.adjustments.empty(); });
  text += has_adjustments ? ",needs_a_look,adjustments\n" : ",needs_a_look\n";
  for (const Standing& standing : standings) {
    text += fmt::format("{},{},{},{},{},{}", csv_cell(standing.student.name),
                        number_cell(standing.score), standing.max_score,
                        standing.score ? "graded" : "ungraded", csv_cell(standing.student.id),
                        standing.is_late ? "late" : "");
    for (const ExerciseStanding& exercise : standing.exercises) {
      text += ',' + number_cell(exercise.score);
    }
    text += ',' + csv_cell(fmt::format("{}", fmt::join(standing.concerns, " | ")));
    if (has_adjustments)
      text += ',' + csv_cell(fmt::format("{}", fmt::join(standing.adjustments, " | ")));
    text += '\n';
  }
  return text;
}

std::map<std::string, GradesRow> parse_grades_csv(const std::string& bytes) {
  const std::string text = clean_text(bytes);
  const std::size_t first = text.find_first_of(",;\t");
  const gradebook::Table table =
      gradebook::parse_table(text, first == std::string::npos ? ',' : text[first]);
  std::map<std::string, GradesRow> rows;
  for (std::size_t i = 1; i < table.rows.size(); ++i) {
    GradesRow row{table.rows[i].line};
    for (std::size_t column = 0; column < table.rows[0].cells.size(); ++column) {
      std::string cell(table.rows[i][column]);
      for (const char start : kFormulaStarts)
        cell = replace_all(cell, std::string{'\'', start}, std::string{start});
      row.cells[std::string(table.rows[0][column])] = cell;
    }
    const std::string name = row.cells["student"];
    if (!name.empty()) rows[name] = std::move(row);
  }
  return rows;
}

}  // namespace warplab
