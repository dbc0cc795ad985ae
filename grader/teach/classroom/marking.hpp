// From a student's attempts to their sheet: which one counts, the late policy, and the overrides.
#pragma once

#include "grader/teach/classroom/class_state.hpp"
#include "grader/teach/classroom/result_store.hpp"
#include "grader/teach/classroom/standing.hpp"

namespace warplab {

struct Marks {
  Report report;
  Standing standing;
  std::vector<std::string> flags;
  std::string kept_sheet;  // an earlier release's, if the report has only its scores
};

class Marking {
 public:
  Marking(const ClassState& state, const ResultStore& store, const Enrolment& student);

  // False for one who is known only from the gradebook, and has no grade of their own.
  bool has_anything() const { return !attempts_.empty(); }

  struct Needed {
    const Exercise* exercise;
    std::filesystem::path file;  // empty if there is none
    std::string key;
  };

  // The judgements that the marks depend on.
  const std::vector<Needed>& needed() const { return needed_; }

  // Changes with anything about this student that the marks depend on.
  std::string describe_inputs() const;

  Marks mark() const;

 private:
  std::string key_of(const Exercise& exercise, const HandedIn& work) const;
  Marks mark(std::size_t index) const;
  Result result_of(const Exercise& exercise, const StudentAttempt& attempt) const;
  void apply_late_policy(const StudentAttempt& attempt, Marks& marks) const;

  const ClassState& state_;
  const ResultStore& store_;
  const Enrolment& student_;
  const Enrolment& author_;                    // the student, or their group
  std::vector<StudentAttempt> attempts_;       // each with what it takes over from the one before
  std::vector<std::size_t> candidates_;        // that may count
  std::map<std::string, Override> overrides_;  // by exercise
  LateTerms late_terms_;
  std::vector<Needed> needed_;
};

}  // namespace warplab
