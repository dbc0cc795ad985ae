// From a student's attempts to their grade: which attempt counts, the late policy, and the
// overrides. It reads nothing but the ledger, the assignment and the judgements, and changes
// nothing.
#pragma once

#include "grader/teach/classroom/assignment.hpp"
#include "grader/teach/classroom/standing.hpp"

namespace warplab {

// What the grades of a class follow from.
struct GradedClass {
  ResultsFolder folder;
  ClassSettings settings{};
  Ledger ledger{};
  Assignment assignment{};
};

struct Marks {
  Report report;
  Standing standing{};
  std::vector<std::string> flags{};
  std::string recorded_sheet{};  // if some of the report's scores are only recorded
};

class Marking {
 public:
  // The student must have a row.
  Marking(const GradedClass& graded, const Enrolment& student);

  // The files whose judgements the marks depend on.
  std::vector<std::pair<const Exercise*, HandedIn>> needed() const;

  Marks mark() const;

  const Enrolment& author() const { return author_; }

 private:
  Marks mark(std::size_t index) const;
  Result result_of(Exercise exercise, const StudentAttempt& attempt) const;
  const Override* override_of(const std::string& exercise) const;

  const GradedClass& graded_;
  const Enrolment& student_;
  const Enrolment& author_;               // the student, or their group
  std::vector<StudentAttempt> attempts_;  // each with what it takes over from the one before
  std::vector<std::size_t> candidates_;   // the attempts that may count
};

}  // namespace warplab
