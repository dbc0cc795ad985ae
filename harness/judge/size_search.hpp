// Looks for sizes within the contract that exercise what the listed sizes did not: a line of a
// kernel, or further rounds of a loop that holds a barrier.
#pragma once

#include "harness/judge/code_coverage.hpp"
#include "harness/judge/large_runs.hpp"

namespace warplab {

// The sizes are pending. They depend on the library, the exercise and `covered` alone, and are kept
// beside the library. A size at which the search saw the code fail is among them.
SizeResults find_further_sizes(const Exercise& exercise, const JobRecipe& recipe,
                               const Judgement& judgement, const CodeCoverage& covered);

}  // namespace warplab
