// Fills in the instructor's own export from Canvas, Moodle or Blackboard.
// docs/instructors/gradebook.md has the rules.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/grading/intake/student.hpp"

namespace warplab {

struct Grade {
  Student student;
  std::optional<double> score;  // none if ungraded
  double max_score = 0;
  std::string feedback{};                 // plain text
  std::optional<double> earlier_share{};  // of the maximum, that an earlier run reported
  bool is_personal = false;               // a group's member has it in place of the group's
};

struct GradebookOptions {
  std::filesystem::path file{};
  std::string column{};          // empty: the only one that can be meant
  bool replaces_grades = false;  // even those that a person entered
};

// What earlier runs put into one cell, by which a person's grade is told from ours.
struct CellHistory {
  std::vector<double> ours{};     // that the platform may hold now, the latest last
  std::uint64_t replaced_in = 0;  // the fingerprint of the last export whose value we replaced
  std::string persons{};  // a person's grade that an export had, even if an older one lacks it
};

// By the column and the student.
using CellHistories = std::map<std::string, CellHistory>;

struct FilledGradebook {
  std::string bytes{};                 // in the export's own encoding and layout
  std::vector<std::string> remarks{};  // for the summary: the column, and who did not match
  CellHistories histories{};
  std::set<std::string> ids_left_alone{};  // of those who keep a grade that is not ours
};

// Throws UsageError. With no grades it only checks the file, which is worth doing before a run.
FilledGradebook fill_gradebook(const GradebookOptions& options, const std::vector<Grade>& grades,
                               CellHistories histories = {});

// What an export says of one of its students.
struct Enrolled {
  Student student{};
  std::vector<std::string> logins{};
  std::optional<std::size_t> grade{};  // the one that is theirs
  bool is_in_group = false;
  std::optional<double> hours_late{};  // 0: on time. Only Moodle's worksheet says, in English
};

std::vector<Enrolled> read_enrolled(const GradebookOptions& options,
                                    const std::vector<Grade>& grades);

}  // namespace warplab
