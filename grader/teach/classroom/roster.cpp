#include "grader/teach/classroom/roster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/support/errors.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

using gradebook::Doubt;

// A worksheet's status is that of the student's latest upload, so it goes to the last attempt.
void note_status(Enrolment& author, const gradebook::WorksheetStatus& status) {
  const auto has_that_upload = [&](const StudentAttempt& attempt) {
    return std::ranges::count(attempt.statuses, status.uploaded,
                              &gradebook::WorksheetStatus::uploaded) > 0;
  };
  // A worksheet from before the last attempt must not make that attempt on time.
  if (status.hours_late == 0 && status.uploaded.size() > 1 &&
      std::any_of(author.attempts.begin(), author.attempts.end() - 1, has_that_upload))
    return;
  auto& statuses = author.attempts.back().statuses;
  std::erase_if(statuses, [&](const auto& known) { return known == status || !known.hours_late; });
  statuses.push_back(status);
}

}  // namespace

Roster::Roster(Ledger& ledger) : ledger_(ledger) {
  for (const Enrolment& one : ledger.students) index(one);
}

// A label counts only if grades.csv shows it.
void Roster::index(const Enrolment& one) {
  labels_.insert(one.label);
  const std::string label = one.has_row() ? one.label : "";
  matcher_.add({.student = one.student, .logins = one.logins, .alias = label, .label = label});
}

Enrolment& Roster::enrol(const Student& student) {
  const std::string name = replace_all(printable(student.name), "\n", "?");
  const std::string wanted = (name.empty() || labels_.contains(name)) && !student.id.empty()
                                 ? fmt::format("{} ({})", student.bare_name(), student.id)
                                 : name;
  std::string label = wanted;
  for (int n = 2; labels_.contains(label); ++n) label = fmt::format("{} ({})", wanted, n);
  index(ledger_.students.emplace_back(Enrolment{++ledger_.last_number, label, student}));
  return ledger_.students.back();
}

void Roster::take_export(const gradebook::Layout& layout, int only) {
  std::vector<int> authors;
  std::vector<gradebook::Grade> work;
  for (const Enrolment& one : ledger_.students) {
    if (one.attempts.empty()) continue;
    authors.push_back(one.number);
    work.push_back({one.student});
  }
  std::map<const gradebook::Person*, int> groups;
  std::set<const gradebook::Person*> with_own_work;
  const std::vector<gradebook::Claim> claims = claim_rows(layout, work);
  for (std::size_t i = 0; i < claims.size(); ++i) {
    Enrolment& author = ledger_.student(authors[i]);
    std::optional<gradebook::WorksheetStatus> latest;
    for (const gradebook::Person* person : claims[i].people) {
      if (!person->student.id.empty()) author.team = person->group;
      if (person->status && (!latest || person->status->hours_late > latest->hours_late))
        latest = person->status;
      if (claims[i].is_group && !is_members_copy(author.student, *person)) {
        groups[person] = author.number;
      } else {
        author.logins = person->logins;
        with_own_work.insert(person);
      }
    }
    if (latest && (only == 0 || only == author.number)) note_status(author, *latest);
  }
  for (const gradebook::Person& person : layout.people) {
    if (with_own_work.contains(&person)) continue;
    const gradebook::Found found = find(person.student);
    const bool is_known =
        found.doubt == Doubt::none && at(found.people[0]).attempts.empty() &&
        (found.evidence == gradebook::Evidence::id || at(found.people[0]).has_exception());
    Enrolment& one = is_known ? at(found.people[0]) : enrol(person.student);
    one.logins = person.logins;
    if (!person.student.id.empty()) one.group = groups[&person];  // a grade export has no groups
  }
  matcher_ = {};
  for (const Enrolment& one : ledger_.students) index(one);
}

Enrolment* Roster::find_typed(const std::string& name, const std::string& where) {
  const gradebook::Found found = matcher_.find_typed(name);
  if (found.doubt != Doubt::several) return found.people.empty() ? nullptr : &at(found.people[0]);
  std::vector<std::string> names;
  for (const std::size_t position : found.people) {
    const Enrolment& one = at(position);
    names.push_back(one.student.id.empty()
                        ? one.label
                        : fmt::format("{} (id {})", one.student.bare_name(), one.student.id));
  }
  throw UsageError(
      fmt::format("{}: '{}' could be {}. Write the id, a login, or a name in grades.csv that fits "
                  "only one of them.",
                  where, name, fmt::join(names, " or ")));
}

Enrolment& Roster::require(const std::string& name, const std::string& where) {
  if (Enrolment* found = find_typed(name, where)) return *found;
  throw UsageError(fmt::format(
      "{}: no student is called '{}'. Write the name or the id as grades.csv has it. For "
      "one who has handed nothing in, or is in a group, add --gradebook.",
      where, name));
}

}  // namespace warplab
