#pragma once

#include "grader/teach/classroom/standing.hpp"

namespace warplab {

// The spread of scores, each exercise's verdicts, the commonest mistakes and who needs a look.
std::string render_class_summary(const std::vector<Standing>& standings,
                                 const std::vector<std::string>& notes = {});

}  // namespace warplab
