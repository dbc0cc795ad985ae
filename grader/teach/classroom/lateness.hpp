// How late an attempt is, and what the course file's late policy takes off for that.
#pragma once

#include <span>

#include "grader/teach/classroom/assignment.hpp"

namespace warplab {

struct Lateness {
  std::string cell{};                   // for grades.csv: "late", "unknown", or empty
  std::string text{};                   // empty unless it is late
  std::optional<double> percent_off{};  // none without a policy
  std::string concern{};
};

// Of attempts[index]. `author` handed the attempts in: the student, or their group.
Lateness lateness_of(std::span<const StudentAttempt> attempts, std::size_t index,
                     const Enrolment& student, const Enrolment& author,
                     const Assignment& assignment);

// Throws UsageError if a penalty depends on a worksheet's status that we cannot read.
void require_readable_lateness(const Ledger& ledger, const LatePolicy& policy);

}  // namespace warplab
