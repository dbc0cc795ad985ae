// Which exercise a student's file is meant for.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/course/manifest.hpp"

namespace warplab {

// Knows the labs that are not being graded too, so that their files raise no doubt.
class ExerciseNames {
 public:
  explicit ExerciseNames(const std::vector<Exercise>& exercises);

  enum class Match { none, similar, exact };
  Match match(std::string_view path, const Exercise& exercise) const;

  // The exercise, in lower case, whose name the file has or contains. Empty unless there is one.
  std::string exercise_named_by(std::string_view file_name) const;

  // The exercises, in lower case, for which the text defines all that their tests call.
  std::set<std::string> exercises_defined_by(std::string_view text) const;

  // Whether this name belongs at the top of one submission: labs, 03_reduction or sum.cu.
  bool is_top_of_submission(std::string_view name) const;

  // Whether the text is the skeleton's or empty, comments and white space aside.
  bool is_untouched(std::string_view text, const Exercise& exercise) const;

 private:
  std::map<std::string, std::set<std::string>> names_by_lab_;  // all in lower case
  std::set<std::string> names_;
  std::multimap<std::string, std::vector<std::string>> functions_;  // by name
  std::map<std::string, std::string> skeletons_;                    // by exercise id
};

// The name of the folder that holds the file, in lower case.
std::string parent_name(std::string_view path);

}  // namespace warplab
