// Grades that a person has set. docs/instructors/term.md documents the file.
#pragma once

#include "grader/teach/classroom/enrolment.hpp"

namespace warplab {

// The file's rows take the place of those that it had before, and other files' stay. Throws
// UsageError, with the line.
void import_overrides(const std::filesystem::path& file, const std::vector<Exercise>& exercises,
                      StudentFinder& finder, Ledger& ledger);

}  // namespace warplab
