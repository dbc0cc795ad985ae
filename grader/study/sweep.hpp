// grader sweep: an exercise or a program with each value of one or two constants.
#pragma once

#include "grader/study/profile.hpp"

namespace warplab {

// Each list is like "THREADS=64,128". Returns the exit status.
int sweep(const Selection& selection, const ExperimentOptions& options,
          const std::vector<std::string>& lists);

}  // namespace warplab
