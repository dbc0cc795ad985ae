// Grades that a person has set. docs/instructors/term.md has the rules.
#pragma once

#include "grader/teach/classroom/history.hpp"
#include "grader/teach/classroom/roster.hpp"

namespace warplab {

// Both throw UsageError, with the line.

// The file's rows take the place of those that it had before, and other files' stay.
void import_overrides(const fs::path& file, const fs::path& results, Roster& roster,
                      Ledger& ledger);

// Makes an override of each score that a person has changed in grades.csv, and withdraws it if the
// cell is emptied.
void import_edited_grades(History& history, Ledger& ledger);

}  // namespace warplab
