// Evidence of copying, for a person to weigh. It never changes a score.
#pragma once

#include "grader/teach/classroom/marking.hpp"
#include "grader/teach/distribution/file_set.hpp"

namespace warplab {

// Equal for two files that are copies of each other. Empty for a plain answer, which honest
// students also arrive at.
std::string copy_key(const std::string& source, const std::string& skeleton);

// The concern, if the file is a copy of one of the course's own solutions, or else an empty string.
std::string copy_of_published(const Exercise& exercise, const std::string& source);

// Adds a concern for each file that is a copy of a course's solution, or of another student's file.
void flag_copies(const GradedClass& graded, std::vector<Standing>& standings);

// The students' files, the course's solutions and the skeletons, laid out for JPlag, MOSS and
// Dolos.
FileSet code_for_detectors(const GradedClass& graded, const std::vector<Standing>& standings);

}  // namespace warplab
