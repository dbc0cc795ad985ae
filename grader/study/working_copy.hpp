// One exercise's file as the student has it now.
#pragma once

#include "grader/selection.hpp"
#include "grader/score.hpp"

namespace warplab {

// The name may also be given as a file's, as a shell completes it. Throws UsageError unless it
// names exactly one.
Exercise named_exercise(const std::vector<Lab>& labs, Selection selection);

// Whether the file is missing, or is the skeleton but for comments.
bool is_untouched(const Exercise& exercise);

Result grade_working_copy(const Exercise& exercise, const Machine& machine, std::uint64_t seed);

// In lines that fit the score sheet.
void print_paragraph(const std::string& text);

}  // namespace warplab
