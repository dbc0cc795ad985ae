// One run of `grader class`: a results folder, with the run's input checked and taken into its
// ledger.
#pragma once

#include "grader/teach/classroom/history.hpp"
#include "grader/teach/classroom/judgements.hpp"
#include "grader/teach/classroom/marking.hpp"
#include "harness/support/file_lock.hpp"

namespace warplab {

class ClassRun : public GradedClass {
 public:
  // Writes only into `scratch`, and holds the lock of a folder that exists. Throws UsageError for
  // any mistake in the input.
  ClassRun(const Selection& selection, const ClassOptions& options, const fs::path& scratch);

  // Says in the ledger which judgement counts for each file. Only what the run was asked to grade
  // again gets another.
  void choose_judgements(const ClassOptions& options);

  // Saves the ledger. Returns false, and saves nothing, if another run has started the folder
  // first.
  bool commit();

  // While files are graded, the lock is free, and other runs or a person may change the folder.
  void unlock() { lock_.reset(); }
  void lock_and_catch_up();

  bool is_new = true;  // the folder has no class.json yet
  History history;
  std::optional<gradebook::Export> gradebook;
  std::set<std::string> chosen_exercises;  // which may be graded again
  int only_student = 0;
  std::map<std::string, Conditions> conditions;  // today's, by exercise; none if it only merges
  std::vector<std::string> notes;                // for the summary

 private:
  void lock();
  void open();
  void add_downloads(const ClassOptions& options, const fs::path& scratch);
  void add_terms(const ClassOptions& options);

  std::optional<FileLock> lock_;
  bool is_migrating_ = false;
};

}  // namespace warplab
