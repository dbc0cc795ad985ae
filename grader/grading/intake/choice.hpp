// Which of a student's files is graded for an exercise.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/grading/intake/exercise_names.hpp"
#include "grader/grading/intake/roster.hpp"

namespace warplab {

struct Choice {
  const Upload* upload = nullptr;
  std::string text{};  // cleaned, unless it is too large
  bool is_edited = false;
  std::vector<std::string> flags{};
};

std::optional<Choice> choose_file(const std::vector<Upload>& uploads, const Exercise& exercise,
                                  const ExerciseNames& course);

// For an exercise that has no edited file of its name: the other sources that define its function.
// Of the latest attempt that has one, and no two with the same text.
std::vector<Choice> choose_by_function(const std::vector<Upload>& uploads, const Exercise& exercise,
                                       const ExerciseNames& course);

// A source with a kernel, that neither its name nor its functions tie to an exercise. Null if none.
const Upload* find_stray_work(const std::vector<Upload>& uploads, const ExerciseNames& course);

}  // namespace warplab
