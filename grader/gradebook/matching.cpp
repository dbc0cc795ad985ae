#include "grader/gradebook/matching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "grader/gradebook/names.hpp"

namespace warplab::gradebook {
namespace {

// The strongest comes first.
enum class Evidence { id, login, mailbox, name };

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
    add(Evidence::id, person.id);
    for (const std::string& login : person.logins) {
      add(Evidence::login, fold(login));
      add(Evidence::mailbox, fold(login.substr(0, login.find('@'))));
    }
    for (const std::string& key : name_keys(person.name)) add(Evidence::name, key);
  }
  return index;
}

std::vector<Clue> clues_to(const Student& student, Platform platform) {
  std::vector<Clue> clues;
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

Match judge_claim(const Claim& claim, const Student& student, Platform platform) {
  if (claim.people.empty()) return {nullptr, "no row fits"};
  if (claim.people.size() > 1) {
    std::vector<std::size_t> lines;
    lines.reserve(claim.people.size());
    for (const Person* person : claim.people) lines.push_back(person->row->line);
    return {nullptr, fmt::format("lines {} fit equally", fmt::join(lines, " and "))};
  }
  const Person* person = *claim.people.begin();
  const bool both_have_ids =
      student.platform == platform && !student.id.empty() && !person->id.empty();
  if (both_have_ids && student.id != person->id) {
    return {nullptr, fmt::format("line {} has that name, but the id {} and not {}",
                                 person->row->line, person->id, student.id)};
  }
  return {person};
}

}  // namespace

std::vector<Match> match_students(const Layout& layout, const std::vector<Grade>& grades) {
  const std::map<Clue, People> index = index_people(layout);
  std::vector<Match> matches;
  std::map<const Person*, std::vector<std::pair<Evidence, std::size_t>>> claimants;
  for (const Grade& grade : grades) {
    const Claim claim = strongest_claim(index, clues_to(grade.student, layout.platform));
    const Match match = judge_claim(claim, grade.student, layout.platform);
    if (match.person != nullptr)
      claimants[match.person].emplace_back(claim.evidence, matches.size());
    matches.push_back(match);
  }
  for (auto& [person, rivals] : claimants) {
    if (rivals.size() == 1) continue;
    // Short of an id, two submissions for one row may both be that student's.
    std::ranges::sort(rivals);
    const bool is_settled = rivals[0].first == Evidence::id && rivals[1].first != Evidence::id;
    for (std::size_t i = is_settled ? 1 : 0; i < rivals.size(); ++i) {
      const Student& other = grades[rivals[i == 0 ? 1 : 0].second].student;
      matches[rivals[i].second] = {
          nullptr, fmt::format("line {} also fits {}", person->row->line, other.name)};
    }
  }
  return matches;
}

}  // namespace warplab::gradebook
