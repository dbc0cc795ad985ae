// Writes all that an instructor reads.
#pragma once

#include "grader/teach/classroom/class_run.hpp"

namespace warplab {

// Prints the summary, and returns the exit status. Hold the folder's lock. A dry run writes nothing
// into the folder.
int report_class(ClassRun& run, const ClassOptions& options);

}  // namespace warplab
