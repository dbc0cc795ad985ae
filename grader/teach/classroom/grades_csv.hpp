#pragma once

#include <map>

#include "grader/teach/classroom/standing.hpp"

namespace warplab {

inline constexpr const char* kGradesFile = "grades.csv";

// A cell that a spreadsheet shows as text, never as a formula, and the text that reading it gives.
std::string csv_cell(std::string_view text);
std::string as_read_back(std::string_view text);

// docs/instructors/classes.md documents the columns.
std::string render_grades_csv(const std::vector<Standing>& standings);

struct GradesRow {
  std::size_t line = 0;
  std::map<std::string, std::string> cells{};  // by heading

  std::string cell(const std::string& heading) const {
    return cells.contains(heading) ? cells.at(heading) : "";
  }
};

// Reads the file even after a spreadsheet has saved it. Throws UsageError.
std::vector<GradesRow> read_grades_csv(const std::filesystem::path& file);

// The headings of the scores in which the row differs from the standing. A total that has only
// followed the changes of its exercises is not among them.
std::vector<std::string> edited_headings(const Standing& standing, const GradesRow& row);

}  // namespace warplab
