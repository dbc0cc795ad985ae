#pragma once

#include <map>

#include "grader/teach/classroom/standing.hpp"

namespace warplab {

// A cell that a spreadsheet shows as text, never as a formula.
std::string csv_cell(std::string_view text);

// docs/instructors/classes.md documents the columns.
std::string render_grades_csv(const std::vector<Standing>& standings);

struct GradesRow {
  std::size_t line = 0;
  std::map<std::string, std::string> cells{};  // by heading
};

// Reads that file back, even after a spreadsheet has saved it. By the students' names.
std::map<std::string, GradesRow> parse_grades_csv(const std::string& bytes);

}  // namespace warplab
