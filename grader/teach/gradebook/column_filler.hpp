// The changes to one column of an export, and what the instructor should know about them.
#pragma once

#include <cstdint>

#include "grader/teach/gradebook/row_claims.hpp"

namespace warplab::gradebook {

// What earlier runs put into one cell, by which a person's grade is told from ours.
struct CellHistory {
  std::vector<double> ours{};     // that the platform may hold now, the latest last
  std::uint64_t replaced_in = 0;  // the fingerprint of the last export whose value we replaced
  std::string by_person{};        // a grade that a person entered, which an older export may lack
};

// By the column and the student.
using CellHistories = std::map<std::string, CellHistory>;

struct Filled {
  Revision revision{};
  std::string bytes{};                 // the export with that revision, in its own encoding
  std::vector<std::string> remarks{};  // for the summary: the column, and who did not match
  CellHistories histories{};
  std::map<const Person*, std::size_t> entered{};  // who got which of the grades
  std::set<std::string> ids_left_alone{};          // of those who keep a grade that is not ours
};

struct FillingRules {
  char decimal_mark;
  bool replaces_grades;
  std::uint64_t export_fingerprint;
};

Filled fill_column(const Layout& layout, const Column& column, const std::vector<Grade>& grades,
                   const FillingRules& rules, CellHistories histories);

}  // namespace warplab::gradebook
