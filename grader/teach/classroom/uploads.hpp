// The students' sheets in the forms that the platforms take, and the steps by which to upload.
#pragma once

#include "grader/teach/classroom/marking.hpp"

namespace warplab {

// `filled` is null without a gradebook, and otherwise counts the grades as `standings` does.
// Returns the summary's section on uploading.
std::string write_uploads(const GradedClass& graded, const std::vector<Standing>& standings,
                          const gradebook::Filled* filled,
                          const std::set<std::string>& ids_left_alone);

}  // namespace warplab
