// The changes to one column of an export, and what the instructor should know about them.
#pragma once

#include <set>

#include "grader/teach/gradebook/matching.hpp"

namespace warplab::gradebook {

class ColumnFiller {
 public:
  struct Rules {
    char decimal_mark;
    bool replaces_grades;
    std::uint64_t export_fingerprint;
  };

  ColumnFiller(const Layout& layout, Column column, Rules rules, CellHistories& histories);

  void enter(const Grade& grade, const Match& match);

  const std::vector<Edit>& edits() const { return edits_; }
  std::vector<std::string> remarks() const;
  const std::set<std::string>& ids_left_alone() const { return ids_left_alone_; }

 private:
  void enter_in_row(const Grade& grade, const Person& person, const std::string& name);
  void enter_feedback(const Grade& grade, const Person& person, const std::string& name);
  double scaled(double share, const Grade& grade) const;
  bool may_replace(double old, double points, const CellHistory& history) const;

  const Layout& layout_;
  Column column_;
  std::optional<double> maximum_;
  Rules rules_;
  CellHistories& histories_;
  std::size_t entered_ = 0;
  std::vector<Edit> edits_;
  std::set<double> max_scores_;
  std::set<const Person*> matched_;
  std::set<std::string> ids_left_alone_;
  std::vector<std::string> groups_, replaced_, kept_, locked_, commented_, ungraded_, excused_,
      unmatched_;
};

}  // namespace warplab::gradebook
