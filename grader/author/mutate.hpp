// grader mutate: how strong an exercise's tests are.
#pragma once

#include "grader/grading/selection.hpp"

namespace warplab {

// Grades up to `per_file` mutants of each reference and rung, which the seed picks, and prints a
// line for each. Returns the exit status.
int mutate(const Selection& selection, std::size_t per_file);

// Prints how many mutants of the reference the tests catch, and each one that they do not.
void report_strength(const Exercise& exercise, const Request& shared, std::size_t count);

}  // namespace warplab
