// What the class's reports need to know of one student. It is small, so a large class fits.
#pragma once

#include <set>

#include "grader/grading/intake/student.hpp"
#include "grader/grading/score.hpp"

namespace warplab {

struct ExerciseStanding {
  std::string id{};
  Status status = Status::ungraded;
  std::optional<double> score{};  // none unless it is final
  std::string cause{};            // of the lost points: a finding's kind, or why it is slow
  std::string advice{};           // what the sheet says of that
  std::string sample{};           // the line that is to blame, without its comment
  std::string file{};             // the student's, if they have edited it
};

struct Standing {
  int number = 0;  // in the ledger
  std::string label{};
  Student student{};
  std::string folder{};  // under students/
  std::string late{};    // as in grades.csv
  bool has_fault = false;
  std::optional<double> score{};  // none unless all of the work was graded
  double max_score = 0;
  std::vector<ExerciseStanding> exercises{};
  std::vector<std::string> concerns{};  // why a person should look
  std::string lateness{};
  std::vector<std::string> adjustments{};
  std::set<std::string> sandboxes{};
  std::string brief_sheet{};  // for a gradebook's comment
  std::uint64_t digest = 0;   // of all that the standing and the student's sheets were made from
};

// Before any late policy or override.
Standing standing_of(const std::string& label, const Report& report);

// Gives each student a name that is safe on any system, and their own even where case is ignored.
class FolderNames {
 public:
  std::string take(const std::string& student);

 private:
  std::set<std::string> taken_;
};

struct Mistake {
  std::string exercise;
  std::string cause;
  std::vector<const Standing*> students{};
  const ExerciseStanding* example = nullptr;  // with a sample line, if any has one
};

// The commonest first. They point into the standings.
std::vector<Mistake> commonest_mistakes(const std::vector<Standing>& standings);

}  // namespace warplab
