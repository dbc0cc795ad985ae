// The students' sheets, in the forms that the platforms take as one upload.
#pragma once

#include "grader/teach/classroom/class_options.hpp"
#include "grader/teach/classroom/ledger.hpp"
#include "grader/teach/classroom/standing.hpp"

namespace warplab {

// `grades` has one for each standing. Returns the summary's section on it.
std::string write_feedback(const Ledger& ledger, const std::vector<Standing>& standings,
                           const std::vector<Grade>& grades,
                           const std::set<std::string>& ids_left_alone,
                           const ClassOptions& options);

}  // namespace warplab
