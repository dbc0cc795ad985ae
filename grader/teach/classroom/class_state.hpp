// Takes a run's downloads, course file and overrides into a results folder.
#pragma once

#include "grader/teach/classroom/class_settings.hpp"
#include "grader/teach/classroom/history.hpp"
#include "harness/support/files.hpp"

namespace warplab {

// What the course file says of one student, for the labs that are graded.
struct LateTerms {
  double extension_days = 0;
  std::optional<double> days_late{};
};

class ClassState {
 public:
  // Writes nothing into the folder. Throws UsageError for any mistake in what it is given.
  ClassState(const Selection& selection, const ClassOptions& options);

  void save();

  // Takes in what other runs, or a person, have done to the folder since.
  void catch_up();

  // Of the downloads, and of an earlier release's sheets.
  const fs::path& staging() const { return staging_.path(); }

  Ledger ledger;
  StoredFiles files;
  History history;
  CourseFile course;
  std::vector<Lab> labs;
  std::vector<Exercise> exercises;
  std::map<std::string, LateTerms> late_terms;  // by student
  std::string only_student;

 private:
  void choose_exercises(const Selection& selection, const ClassOptions& options);
  void add_downloads(const ClassOptions& options);
  void read_terms(const ClassOptions& options);

  fs::path out_;
  TemporaryFolder staging_;
  std::optional<Ledger> of_earlier_release_;
};

}  // namespace warplab
