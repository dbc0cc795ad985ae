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

// The total and each exercise's score; and those of them that the row has otherwise.
std::map<std::string, std::optional<double>> scores_by_heading(const Standing& standing);
std::map<std::string, std::optional<double>> edited_scores(const Standing& standing,
                                                           const GradesRow& row);

}  // namespace warplab
