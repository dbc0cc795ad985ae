#pragma once

#include "grader/teach/classroom/standing.hpp"

namespace warplab {

// The spread of scores, the commonest causes, and a link to each student's page.
std::string render_class_page(const std::vector<Standing>& standings, const std::string& settings);

// The same without the students: no name, no link and no row of their own.
std::string render_lecture_page(const std::vector<Standing>& standings);

}  // namespace warplab
