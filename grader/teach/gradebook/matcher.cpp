#include "grader/teach/gradebook/matcher.hpp"

#include <algorithm>

#include "grader/teach/gradebook/names.hpp"

namespace warplab::gradebook {
namespace {

std::string name_in(const Student& student) {
  return student.bare_name() == kUnnamed ? "" : student.bare_name();
}

bool may_share_ids(Platform first, Platform second) {
  return first == second || first == Platform::none || second == Platform::none;
}

// Whether `fits` holds for a split of "<group>-<member>". Both parts may hold a dash.
template <class Test>
bool any_split_fits(const Student& student, const Test& fits) {
  const std::string name = student.platform == Platform::moodle ? name_in(student) : "";
  for (auto at = name.find('-'); at != std::string::npos; at = name.find('-', at + 1)) {
    if (fits(name.substr(0, at), name.substr(at + 1))) return true;
  }
  return false;
}

// An id alone proves nothing: it may be a group's, or come from another course or assignment.
bool name_confirms_id(const Student& student, const Identity& person) {
  const std::string known = name_in(person.student);
  const auto is_called = [&](const std::string& /*group*/, const std::string& name) {
    return may_be_one_name(name, known) || may_be_one_name(name, person.alias);
  };
  if (name_in(student) == known || is_called("", name_in(student)) ||
      any_split_fits(student, is_called))
    return true;
  // With no name to compare, the id counts only where it cannot be a group's.
  return person.group.empty() && (squash(name_in(student)).empty() || squash(known).empty());
}

}  // namespace

void Matcher::add(Identity identity) {
  const auto note = [&](Evidence evidence, const std::string& key) {
    if (!key.empty()) index_.emplace(Clue(evidence, key), people_.size());
  };
  note(Evidence::group, group_key(identity.group));
  note(Evidence::id, identity.student.id);
  note(Evidence::label, identity.label);
  // So that a name which a later namesake shares is in doubt.
  if (!identity.label.empty()) note(Evidence::label, identity.student.name);
  for (const std::string& login : identity.logins) {
    note(Evidence::login, fold(login));
    note(Evidence::mailbox, fold(login.substr(0, login.find('@'))));
  }
  for (const std::string& name : std::set{name_in(identity.student), identity.label}) {
    for (const std::string& key : name_keys(name)) note(Evidence::name, key);
  }
  people_.push_back(std::move(identity));
}

// The first kind of evidence that fits anyone decides.
Found Matcher::follow(const std::vector<Clue>& clues, Platform platform) const {
  Found found;
  for (const Clue& clue : clues) {
    if (!found.people.empty() && clue.first != found.evidence) break;
    found.evidence = clue.first;
    for (auto [entry, end] = index_.equal_range(clue); entry != end; ++entry) {
      const std::size_t person = entry->second;
      if (std::ranges::count(found.people, person) == 0 &&
          (clue.first != Evidence::id || may_share_ids(platform, people_[person].student.platform)))
        found.people.push_back(person);
    }
  }
  std::ranges::sort(found.people);
  if (!found.people.empty()) found.doubt = found.people.size() > 1 ? Doubt::several : Doubt::none;
  return found;
}

Found Matcher::find(const Student& student) const {
  const std::string name = name_in(student);
  std::vector<Clue> clues;
  // Before the id, since the number of a group's folder is no participant's.
  if (student.platform == Platform::moodle) clues.emplace_back(Evidence::group, group_key(name));
  clues.insert(clues.end(), {{Evidence::id, student.id}, {Evidence::label, student.name}});
  for (const Evidence evidence : {Evidence::login, Evidence::mailbox}) {
    if (student.platform == Platform::blackboard) clues.emplace_back(evidence, fold(student.id));
    // Canvas and Moodle put a person's name here, which may well be another's login.
    if (student.platform != Platform::canvas && student.platform != Platform::moodle)
      clues.emplace_back(evidence, fold(name));
  }
  for (const std::string& key : name_keys(name)) clues.emplace_back(Evidence::name, key);

  Found found = follow(clues, student.platform);
  if (found.people.empty()) return found;
  std::vector<std::size_t> fitting = found.people;
  std::erase_if(fitting, [&](std::size_t i) {
    const Identity& person = people_[i];
    if (found.evidence == Evidence::group) return person.group != people_[found.people[0]].group;
    if (found.evidence == Evidence::id) return !name_confirms_id(student, person);
    return !student.id.empty() && !person.student.id.empty() && student.id != person.student.id &&
           may_share_ids(student.platform, person.student.platform);
  });
  if (found.evidence == Evidence::group) {
    found.doubt = fitting == found.people ? Doubt::none : Doubt::several;
  } else if (fitting.empty()) {
    found.doubt = found.evidence == Evidence::id ? Doubt::other_name : Doubt::other_id;
  } else if (fitting.size() == 1) {
    found = {found.evidence, fitting, Doubt::none};
  }
  return found;
}

Found Matcher::find_typed(const std::string& text) const {
  std::vector<Clue> clues{
      {Evidence::label, text}, {Evidence::id, text}, {Evidence::login, fold(text)}};
  for (const std::string& key : name_keys(text)) clues.emplace_back(Evidence::name, key);
  Found found = follow(clues, Platform::none);
  // One student's id can be another's student number.
  const Found by_login = follow({clues[2]}, Platform::none);
  if (found.evidence != Evidence::id || by_login.people.empty() || by_login.people == found.people)
    return found;
  found.people.insert(found.people.end(), by_login.people.begin(), by_login.people.end());
  return {found.evidence, found.people, Doubt::several};
}

// Only the whole name will do, or a copy of "Team 1-2" would pass for one of "Team 1".
bool is_members_copy(const Student& student, const Identity& member) {
  return !member.group.empty() &&
         any_split_fits(student, [&](const std::string& group, const std::string& name) {
           return group_key(group) == group_key(member.group) &&
                  (name_keys(member.student.name).contains(squash(name)) ||
                   squash(name) == squash(member.alias));
         });
}

}  // namespace warplab::gradebook
