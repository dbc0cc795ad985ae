// Finds the ledger's student for a download's entry, an export's row or a typed name.
#pragma once

#include "grader/teach/classroom/ledger.hpp"

namespace warplab {

class Roster {
 public:
  explicit Roster(Ledger& ledger);

  gradebook::Found find(const Student& student) const { return matcher_.find(student); }
  Enrolment& at(std::size_t position) { return ledger_.students[position]; }
  Enrolment& enrol(const Student& student);

  // Takes each student's logins, group and lateness from the export. Unless `only` is 0, it takes
  // the lateness of that student alone. Everyone in the export is enrolled, so that they can be
  // named.
  void take_export(const gradebook::Layout& layout, int only = 0);

  // Null if nobody fits. Throws UsageError, which starts with `where`, if several do.
  Enrolment* find_typed(const std::string& name, const std::string& where);

  // The same, but somebody must fit.
  Enrolment& require(const std::string& name, const std::string& where);

 private:
  void index(const Enrolment& one);

  Ledger& ledger_;
  gradebook::Matcher matcher_;
  std::set<std::string> labels_;
};

}  // namespace warplab
