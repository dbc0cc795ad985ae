// The exercises that a results folder grades. The first run fixes them.
#pragma once

#include "grader/grading/selection.hpp"
#include "grader/teach/classroom/class_options.hpp"
#include "grader/teach/classroom/ledger.hpp"

namespace warplab {

struct Assignment {
  CourseFile course{};
  std::vector<Lab> labs{};
  std::vector<Exercise> exercises{};  // with the ledger's points
};

// Throws UsageError if the labs no longer have one of the exercises.
Assignment assignment_in(const Ledger& ledger);

// Takes the course file, the choice of exercises and their points into the ledger. Returns the ids
// of the exercises that this run may grade again. Throws UsageError.
std::set<std::string> update_assignment(Ledger& ledger, const Selection& selection,
                                        const ClassOptions& options,
                                        std::vector<std::string>& notes);

}  // namespace warplab
