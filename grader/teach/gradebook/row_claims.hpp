// Shares out the rows of an export among the submissions.
#pragma once

#include "grader/teach/gradebook/layout.hpp"

namespace warplab::gradebook {

struct Grade {
  Student student;
  std::optional<double> score{};  // none if ungraded
  double max_score = 0;
  std::string feedback{};                 // plain text
  std::optional<double> earlier_share{};  // of the maximum, that the last run reported
  bool is_personal = false;               // a group's member has it in place of the group's
};

struct Claim {
  std::vector<const Person*> people{};
  bool is_group = false;
  std::string obstacle{};  // why there is nobody, or why a group lacks a member
};

Matcher matcher_of(const Layout& layout);

// One for each grade. No two share a person.
std::vector<Claim> claim_rows(const Layout& layout, const std::vector<Grade>& grades);

}  // namespace warplab::gradebook
