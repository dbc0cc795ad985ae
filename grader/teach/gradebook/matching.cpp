#include "grader/teach/gradebook/matching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "grader/teach/gradebook/names.hpp"

namespace warplab::gradebook {
namespace {

// The strongest comes first.
enum class Evidence { group, id, login, mailbox, name };

using Clue = std::pair<Evidence, std::string>;
using People = std::set<const Person*>;

struct Claim {
  Evidence evidence = Evidence::name;
  People people{};
};

std::map<Clue, People> index_people(const Layout& layout) {
  std::map<Clue, People> index;
  for (const Person& person : layout.people) {
    const auto add = [&](Evidence evidence, const std::string& key) {
      if (!key.empty()) index[{evidence, key}].insert(&person);
    };
    add(Evidence::group, group_key(person.group));
    add(Evidence::id, person.id);
    for (const std::string& login : person.logins) {
      add(Evidence::login, fold(login));
      add(Evidence::mailbox, fold(login.substr(0, login.find('@'))));
    }
    for (const std::string& key : name_keys(person.name)) add(Evidence::name, key);
  }
  return index;
}

// Without what the roster adds to tell namesakes apart, or puts in place of no name.
Student as_downloaded(Student student) {
  const std::string suffix = fmt::format(" ({})", student.id);
  if (student.name.ends_with(suffix)) student.name.resize(student.name.size() - suffix.size());
  if (student.name == kUnnamed) student.name.clear();
  return student;
}

std::vector<Clue> clues_to(const Student& student, Platform platform) {
  std::vector<Clue> clues;
  // Before the id, since the number of a group's folder is no participant's.
  if (student.platform == Platform::moodle)
    clues.emplace_back(Evidence::group, group_key(student.name));
  if (student.platform == platform) clues.emplace_back(Evidence::id, student.id);
  for (const Evidence evidence : {Evidence::login, Evidence::mailbox}) {
    if (student.platform == Platform::blackboard) clues.emplace_back(evidence, fold(student.id));
    // Canvas and Moodle put a person's name here, which may well be another's login.
    if (student.platform != Platform::canvas && student.platform != Platform::moodle) {
      clues.emplace_back(evidence, fold(student.name));
    }
  }
  for (const std::string& key : name_keys(student.name)) clues.emplace_back(Evidence::name, key);
  return clues;
}

Claim strongest_claim(const std::map<Clue, People>& index, const std::vector<Clue>& clues) {
  Claim claim;
  for (const Clue& clue : clues) {
    if (!claim.people.empty() && clue.first != claim.evidence) break;
    const auto found = index.find(clue);
    if (found == index.end()) continue;
    claim.evidence = clue.first;
    claim.people.insert(found->second.begin(), found->second.end());
  }
  return claim;
}

// Some versions of Moodle give each member a copy, named "<group>-<member>". Either may hold a
// dash.
std::vector<std::pair<std::string, std::string>> groups_and_members(const Student& student) {
  std::vector<std::pair<std::string, std::string>> splits;
  if (student.platform != Platform::moodle) return splits;
  for (std::size_t i = 0; i < student.name.size(); ++i) {
    if (student.name[i] == '-')
      splits.emplace_back(student.name.substr(0, i), student.name.substr(i + 1));
  }
  return splits;
}

bool is_called(const Person& person, std::string_view name) {
  return may_be_one_name(name, person.name) || may_be_one_name(name, person.alias);
}

// Only the whole name will do, or a copy of "Team 1-2" would pass for one of "Team 1".
bool is_members_copy(const Student& student, const Person& person) {
  const auto fits = [&](const auto& split) {
    const std::string member = squash(split.second);
    return group_key(split.first) == group_key(person.group) &&
           (name_keys(person.name).contains(member) || member == squash(person.alias));
  };
  return !person.group.empty() && std::ranges::any_of(groups_and_members(student), fits);
}

// An id alone proves nothing: it may be a group's, or come from another course or assignment.
bool name_confirms_id(const Student& student, const Person& person) {
  const auto is_member = [&](const auto& split) { return is_called(person, split.second); };
  if (is_called(person, student.name) ||
      std::ranges::any_of(groups_and_members(student), is_member))
    return true;
  // With no name to compare, the id counts only where it cannot be a group's.
  return person.group.empty() && (squash(student.name).empty() || squash(person.name).empty());
}

Match nobody(std::string obstacle) { return {.obstacle = std::move(obstacle)}; }

Match judge_group(const People& members) {
  std::set<std::string> groups;
  for (const Person* member : members) groups.insert(member->group);
  if (groups.size() > 1)
    return nobody(fmt::format("the groups {} fit equally", fmt::join(groups, " and ")));
  return {.people = {members.begin(), members.end()}, .is_group = true};
}

Match judge_claim(const Claim& claim, const Student& student, Platform platform) {
  if (claim.people.empty()) return nobody("no row fits");
  if (claim.evidence == Evidence::group) return judge_group(claim.people);
  if (claim.people.size() > 1) {
    std::vector<std::size_t> lines;
    lines.reserve(claim.people.size());
    for (const Person* person : claim.people) lines.push_back(person->row->line);
    return nobody(fmt::format("lines {} fit equally", fmt::join(lines, " and ")));
  }
  const Person* person = *claim.people.begin();
  if (claim.evidence == Evidence::id && !name_confirms_id(student, *person)) {
    return nobody(fmt::format("line {} has the id {}, but {}", person->row->line, person->id,
                              squash(person->name).empty() && !person->group.empty()
                                  ? "is in " + person->group
                                  : "the name " + person->name));
  }
  const bool both_have_ids =
      student.platform == platform && !student.id.empty() && !person->id.empty();
  if (both_have_ids && student.id != person->id) {
    return nobody(fmt::format("line {} has that name, but the id {} and not {}", person->row->line,
                              person->id, student.id));
  }
  return {.people = {person}};
}

// For each row, the grades that claim it, by their place in the list.
using Claimants = std::map<const Person*, std::vector<std::pair<Evidence, std::size_t>>>;

void settle_rivals(Claimants& claimants, const std::vector<Grade>& grades,
                   std::vector<Match>& matches) {
  for (auto& [person, rivals] : claimants) {
    if (rivals.size() == 1) continue;
    const auto own = std::ranges::find_if(
        rivals, [&](const auto& rival) { return grades[rival.second].is_personal; });
    if (own != rivals.end()) {
      for (const auto& rival : rivals) {
        if (rival != *own) std::erase(matches[rival.second].people, person);
      }
      continue;
    }
    // Short of an id, two submissions for one row may both be that student's.
    std::ranges::sort(rivals);
    const bool is_settled = rivals[0].first == Evidence::id && rivals[1].first != Evidence::id;
    for (std::size_t i = is_settled ? 1 : 0; i < rivals.size(); ++i) {
      const Student& other = grades[rivals[i == 0 ? 1 : 0].second].student;
      Match& match = matches[rivals[i].second];
      std::erase(match.people, person);
      match.obstacle += fmt::format("{}line {} also fits {}", match.obstacle.empty() ? "" : ", ",
                                    person->row->line, other.name);
    }
  }
}

// A member whose own copy is missing gets the grade of the others' copies, if they all agree.
void share_members_copies(const Layout& layout, const Claimants& claimants,
                          const std::vector<Grade>& grades, std::vector<Match>& matches) {
  std::map<std::string, std::vector<std::size_t>> copies;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i].is_group || matches[i].people.empty()) continue;
    const Person& member = *matches[i].people[0];
    if (is_members_copy(as_downloaded(grades[i].student), member))
      copies[member.group].push_back(i);
  }
  for (const Person& person : layout.people) {
    const auto found = copies.find(person.group);
    if (found == copies.end() || claimants.contains(&person)) continue;
    const std::size_t first = found->second[0];
    const auto agrees = [&](std::size_t i) { return grades[i].score == grades[first].score; };
    if (!std::ranges::all_of(found->second, agrees)) continue;
    matches[first].people.push_back(&person);
    matches[first].is_group = true;
  }
}

}  // namespace

std::vector<Match> match_students(const Layout& layout, const std::vector<Grade>& grades) {
  const std::map<Clue, People> index = index_people(layout);
  std::vector<Match> matches;
  Claimants claimants;
  for (const Grade& grade : grades) {
    const Student student = as_downloaded(grade.student);
    const Claim claim = strongest_claim(index, clues_to(student, layout.platform));
    const Match match = judge_claim(claim, student, layout.platform);
    for (const Person* person : match.people)
      claimants[person].emplace_back(claim.evidence, matches.size());
    matches.push_back(match);
  }
  settle_rivals(claimants, grades, matches);
  share_members_copies(layout, claimants, grades, matches);
  return matches;
}

}  // namespace warplab::gradebook
