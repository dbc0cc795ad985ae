// From what students handed in to one file for each exercise. docs/instructors/submissions.md has
// the rules.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "grader/grading/intake/limits.hpp"
#include "grader/grading/intake/student.hpp"
#include "harness/course/manifest.hpp"

namespace warplab {

inline constexpr std::string_view kNoExerciseFile = "No exercise file was found.";

struct Submission {
  Student student{};
  std::map<std::string, std::filesystem::path> files{};  // by exercise id: copies with fixed names
  std::vector<std::string> flags{};                      // why a person should look at it
  bool is_late = false;
  bool is_unreadable = false;  // it may hold work that could not be read, so it has no score

  std::map<std::string, std::string> doubts{};  // by exercise id: why its file could not be told
  std::set<std::string> edited{};               // the exercises whose file is not the skeleton
  std::string attempt{};                        // Blackboard's time of the latest upload
  long long upload = 0;                         // Canvas's id of it
  std::string download{};                       // its name inside a folder of several
  std::vector<Submission> earlier{};            // as it stood after each earlier attempt

  // Empty if it has none.
  std::filesystem::path file_of(const Exercise& exercise) const {
    const auto file = files.find(exercise.id());
    return file == files.end() ? std::filesystem::path() : file->second;
  }
};

struct Intake {
  std::vector<Exercise> exercises;
  std::filesystem::path staging;    // takes the copies
  std::filesystem::path ignored{};  // a folder that is no student's, such as the results
  IntakeLimits limits{};
};

// Download by download if the path holds several, and then in order of name. One student's damaged
// files only flag that student. Throws UsageError if the folder or archive itself cannot be used.
std::vector<Submission> read_class(const std::filesystem::path& path, const Intake& intake);

// One student's folder, archive or source file. Throws as read_class does.
Submission read_submission(const std::filesystem::path& path, const Intake& intake);

}  // namespace warplab
