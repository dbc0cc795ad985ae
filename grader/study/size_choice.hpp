// Reads --size.
#pragma once

#include "harness/course/manifest.hpp"

namespace warplab {

// The small sizes, then the large ones, and last the timed ones.
std::vector<Size> graded_sizes(const Exercise& exercise);

// From words such as "n=257,offset=3". A number that is left out is taken from the first of `usual`
// that fits best. Throws UsageError for an unknown name, or a value beyond the contract's ranges.
// Where lab.yaml states none, the range is that of the sizes which it lists.
Size choose_size(const Exercise& exercise, const std::vector<std::string>& words,
                 std::vector<Size> usual);

// The exercise, timed at that size alone. Without words, at its own sizes.
Exercise timed_at(Exercise exercise, const std::vector<std::string>& words);

}  // namespace warplab
