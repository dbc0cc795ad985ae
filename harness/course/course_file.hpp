// An instructor's own settings for a term. docs/instructors/course-file.md documents the format.
#pragma once

#include <optional>

#include "harness/course/manifest.hpp"

namespace warplab {

// Where a handout or an autograder keeps the part of a course file that students may see.
inline constexpr const char* kHandedOutTerms = "labs/terms.yaml";

struct LatePolicy {
  // Days that are given to one student, or that the instructor knows them to be late by.
  struct Days {
    std::string student;
    double days = 0;
    std::optional<int> lab{};
    int line = 0;
  };

  double percent_per_day = 0;
  double most_percent = 100;
  double grace_hours = 0;
  double unknown_days = 1;            // for a platform that says only "late"
  std::map<int, std::int64_t> due{};  // by lab, or 0 for all; see seconds_of_time()
  std::vector<Days> extensions{};
  std::vector<Days> days_late{};
};

enum class CountedAttempt { last, first, best };

struct CourseFile {
  struct Choice {
    std::string name;  // of an exercise, or a lab's number
    int line = 0;
  };
  struct Points {
    Choice exercise;
    double total = 0;
    std::optional<double> fast{};
  };

  // What students' copies do not show.
  struct Hidden {
    Choice exercise;
    std::vector<Size> small_sizes{};
    std::vector<Size> large_sizes{};
    std::optional<TimedCase> marks{};  // for every timed size
    std::string text{};                // all of that, on one line
  };

  std::string name{};              // for messages
  std::filesystem::path folder{};  // of the course, from the file's own; empty for warplab's
  std::vector<Hidden> hidden{};
  std::vector<Choice> labs{};
  std::vector<Choice> exercises{};
  std::vector<Points> points{};
  std::optional<double> speed_percent{};
  bool gives_partial_credit = false;
  std::string card{};
  CountedAttempt attempt = CountedAttempt::last;
  LatePolicy late{};

  // Throws UsageError, with the line, for a lab or an exercise that is not among these.
  std::vector<Lab> applied_to(std::vector<Lab> course) const;

  // A course file that gives these labs just as they are here. It names no student.
  std::string terms_for(const std::vector<Lab>& chosen) const;

  // The lines to add to that for an autograder; empty if nothing is hidden in these labs.
  std::string hidden_terms_for(const std::vector<Lab>& chosen) const;
};

// These throw UsageError, with the line.
CourseFile parse_course_file(const std::string& text, const std::string& name);
CourseFile handed_out_terms(const std::filesystem::path& course);

// Of "2027-03-01 23:59" or Blackboard's "2027-03-01-23-59-00", in no particular time zone.
std::optional<std::int64_t> seconds_of_time(std::string text);

}  // namespace warplab
