#include "grader/teach/gradebook/row_claims.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace warplab::gradebook {
namespace {

std::string describe_doubt(const Found& found, const std::vector<const Person*>& people,
                           const Student& student) {
  if (found.doubt == Doubt::nobody) return "no row fits";
  const Person& first = *people[0];
  if (found.doubt == Doubt::other_id)
    return fmt::format("line {} has that name, but the id {} and not {}", first.row->line,
                       first.student.id, student.id);
  if (found.doubt == Doubt::other_name)
    return fmt::format(
        "line {} has the id {}, but {}", first.row->line, first.student.id,
        first.student.name.empty() ? "is in " + first.group : "the name " + first.student.name);
  const bool are_groups = found.evidence == Evidence::group;
  std::set<std::string> rivals;
  for (const Person* person : people)
    rivals.insert(are_groups ? person->group : std::to_string(person->row->line));
  return fmt::format("{} {} fit equally", are_groups ? "the groups" : "lines",
                     fmt::join(rivals, " and "));
}

// For each row, the grades that claim it, by their place in the list.
using Claimants = std::map<const Person*, std::vector<std::pair<Evidence, std::size_t>>>;

void settle_rivals(Claimants& claimants, const std::vector<Grade>& grades,
                   std::vector<Claim>& claims) {
  for (auto& [person, rivals] : claimants) {
    if (rivals.size() == 1) continue;
    const auto own = std::ranges::find_if(
        rivals, [&](const auto& rival) { return grades[rival.second].is_personal; });
    if (own != rivals.end()) {
      for (const auto& rival : rivals) {
        if (rival != *own) std::erase(claims[rival.second].people, person);
      }
      continue;
    }
    // Short of an id, two submissions for one row may both be that student's.
    std::ranges::sort(rivals);
    const bool is_settled = rivals[0].first == Evidence::id && rivals[1].first != Evidence::id;
    for (std::size_t i = is_settled ? 1 : 0; i < rivals.size(); ++i) {
      const Student& other = grades[rivals[i == 0 ? 1 : 0].second].student;
      Claim& claim = claims[rivals[i].second];
      std::erase(claim.people, person);
      claim.obstacle += fmt::format("{}line {} also fits {}", claim.obstacle.empty() ? "" : ", ",
                                    person->row->line, other.name);
    }
  }
}

// A member whose own copy is missing gets the grade of the others' copies, if they all agree.
void share_members_copies(const Layout& layout, const Claimants& claimants,
                          const std::vector<Grade>& grades, std::vector<Claim>& claims) {
  std::map<std::string, std::vector<std::size_t>> copies;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (claims[i].is_group || claims[i].people.empty()) continue;
    const Person& member = *claims[i].people[0];
    if (is_members_copy(grades[i].student, member)) copies[member.group].push_back(i);
  }
  for (const Person& person : layout.people) {
    const auto found = copies.find(person.group);
    if (found == copies.end() || claimants.contains(&person)) continue;
    const std::size_t first = found->second[0];
    const auto agrees = [&](std::size_t i) { return grades[i].score == grades[first].score; };
    if (!std::ranges::all_of(found->second, agrees)) continue;
    claims[first].people.push_back(&person);
    claims[first].is_group = true;
  }
}

}  // namespace

Matcher matcher_of(const Layout& layout) {
  Matcher matcher;
  for (const Person& person : layout.people) matcher.add(person);
  return matcher;
}

std::vector<Claim> claim_rows(const Layout& layout, const std::vector<Grade>& grades) {
  const Matcher matcher = matcher_of(layout);
  std::vector<Claim> claims(grades.size());
  Claimants claimants;
  for (std::size_t i = 0; i < grades.size(); ++i) {
    const Found found = matcher.find(grades[i].student);
    std::vector<const Person*> people;
    people.reserve(found.people.size());
    for (const std::size_t person : found.people) people.push_back(&layout.people[person]);
    claims[i] = found.doubt == Doubt::none
                    ? Claim{people, found.evidence == Evidence::group}
                    : Claim{.obstacle = describe_doubt(found, people, grades[i].student)};
    for (const Person* person : claims[i].people) claimants[person].emplace_back(found.evidence, i);
  }
  settle_rivals(claimants, grades, claims);
  share_members_copies(layout, claimants, grades, claims);
  return claims;
}

}  // namespace warplab::gradebook
