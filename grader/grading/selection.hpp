#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/course/course_file.hpp"
#include "harness/judge/judgement.hpp"

namespace warplab {

// What to run, and on what.
struct Selection {
  std::vector<int> labs{};  // empty: all
  std::string exercise{};   // empty: all
  std::string backend = "auto";
  std::optional<std::uint64_t> seed{};
  std::string card{};  // empty: the machine's own, or the H100
  bool includes_electives = false;
  std::filesystem::path course_file{};
  std::filesystem::path labs_folder{};  // a course of the user's own
  bool has_no_sandbox = false;          // for the files of --submission
};

// An empty one if none is named. Throws UsageError.
CourseFile read_course_file(const Selection& selection);

// Makes the folder of --labs, or of the course file, the course. Throws UsageError.
void choose_course(const Selection& selection);

// The labs, as the course file has them.
std::vector<Lab> load_labs(const Selection& selection);

// Electives are chosen only if they are named or included, or if nothing else matches.
// Throws UsageError, naming what there is, if nothing matches.
std::vector<Exercise> select_exercises(const std::vector<Lab>& labs, const Selection& selection);

// What all of a run's tasks share: the machine and the seed. This is where options reach the judge.
Request request_for(const Selection& selection);

}  // namespace warplab
