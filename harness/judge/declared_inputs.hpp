// The arrays of a function that lab.yaml declares, and the values that its inputs get.
#pragma once

#include "harness/course/declared.hpp"
#include "harness/job/job.hpp"

namespace warplab {

// Adds the arrays that the job does not have yet, with no oracles.
void add_declared_arrays(const DeclaredFunction& function, Job& job);

}  // namespace warplab
