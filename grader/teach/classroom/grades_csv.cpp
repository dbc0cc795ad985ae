#include "grader/teach/classroom/grades_csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "grader/teach/gradebook/numbers.hpp"
#include "grader/teach/gradebook/table.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

constexpr std::string_view kFormulaStarts = "=+-@";

std::string number_cell(std::optional<double> number) {
  return number ? fmt::to_string(*number) : "";
}

std::string unescaped(std::string_view text) {
  std::string cell(text);
  for (const char start : kFormulaStarts)
    cell = replace_all(cell, std::string{'\'', start}, std::string{start});
  return cell;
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
    text += fmt::format("{},{},{},{},{},{}", csv_cell(standing.label), number_cell(standing.score),
                        standing.max_score, standing.score ? "graded" : "ungraded",
                        csv_cell(standing.student.id), standing.late);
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

std::string as_read_back(std::string_view text) {
  return unescaped(gradebook::parse_table(csv_cell(text) + ",x", ',').rows[0][0]);
}

std::vector<GradesRow> read_grades_csv(const fs::path& file) {
  const gradebook::Table table =
      gradebook::parse_titled_table(clean_text(read_file(file)), "student", file);
  std::vector<GradesRow> rows;
  for (const gradebook::Row& cells : std::span(table.rows).subspan(1)) {
    GradesRow row{cells.line};
    for (std::size_t i = 0; i < table.rows[0].cells.size(); ++i)
      row.cells[std::string(table.rows[0][i])] = unescaped(cells[i]);
    // A decimal comma with no quotes splits a score, and moves the cells after it.
    if (cells.cells.size() > table.rows[0].cells.size() && table.separator == ',')
      throw UsageError(
          fmt::format("{}:{}: this has more cells than there are headings. Write a score "
                      "with a point, as in 4.5.",
                      file.string(), row.line));
    if (!row.cell("student").empty()) rows.push_back(std::move(row));
  }
  return rows;
}

std::map<std::string, std::optional<double>> scores_by_heading(const Standing& standing) {
  std::map<std::string, std::optional<double>> scores{{"score", standing.score}};
  for (const ExerciseStanding& exercise : standing.exercises) scores[exercise.id] = exercise.score;
  return scores;
}

std::map<std::string, std::optional<double>> edited_scores(const Standing& standing,
                                                           const GradesRow& row) {
  std::map<std::string, std::optional<double>> edited;
  for (const auto& [heading, ours] : scores_by_heading(standing)) {
    const std::optional<double> theirs = gradebook::parse_number(row.cell(heading));
    if (row.cells.contains(heading) && (ours ? theirs != ours : !row.cell(heading).empty()))
      edited[heading] = theirs;
  }
  return edited;
}

}  // namespace warplab
