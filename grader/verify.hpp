// The course author's check: every file of the course does what it declares.
#pragma once

#include "grader/grade.hpp"

namespace warplab {

// Returns the exit status.
int verify(const Selection& selection);

}  // namespace warplab
