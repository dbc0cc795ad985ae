// `grader class`: from the platform's download to the gradebook.
#pragma once

#include "grader/grading/selection.hpp"
#include "grader/teach/classroom/class_options.hpp"

namespace warplab {

// "2/8". Throws UsageError for anything else.
Shard parse_shard(const std::string& text);

// Returns the exit status.
int grade_class(Selection selection, const ClassOptions& options);

}  // namespace warplab
