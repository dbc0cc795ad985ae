// Looks for sizes within the contract that exercise what the listed sizes did not: a line of a
// kernel, or further rounds of a loop that holds a barrier.
#pragma once

#include "harness/judge/code_coverage.hpp"
#include "harness/judge/large_runs.hpp"

namespace warplab {

struct FurtherSizes {
  SizeResults sizes;  // all pending

  // What went wrong at one of them, in a process that had run other sizes before.
  std::optional<Rejected> mistake;
};

// The sizes depend on the library, the exercise and `covered` alone. Unless the search saw a
// mistake, they are kept beside the library.
FurtherSizes find_further_sizes(const Exercise& exercise, const JobRecipe& recipe,
                                const Judgement& judgement, const CodeCoverage& covered);

}  // namespace warplab
