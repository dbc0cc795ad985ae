// Each student's standing and folder of sheets, which are made again only when something about the
// student has changed.
#pragma once

#include "grader/teach/classroom/marking.hpp"

namespace warplab {

enum class Sheets { written, not_written };

// In order of name.
std::vector<Standing> mark_class(const GradedClass& graded, const std::vector<Standing>& last,
                                 Sheets sheets);

}  // namespace warplab
