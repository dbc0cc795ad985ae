// Finds the person whom a download, an export or an instructor means. A grade that reaches the
// wrong student is worse than one that is left out, so nothing is guessed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/grading/intake/student.hpp"

namespace warplab::gradebook {

struct Identity {
  Student student{};
  std::vector<std::string> logins{};  // also e-mail addresses and student numbers
  std::string group{};                // in the worksheet of a group assignment
  std::string alias{};                // a second name, such as an anonymous download's
  std::string label{};                // the name in grades.csv
};

// The strongest comes first.
enum class Evidence { group, id, label, login, mailbox, name };

// Why the people who were found cannot be taken.
enum class Doubt { none, nobody, several, other_name, other_id };

struct Found {
  Evidence evidence = Evidence::name;
  std::vector<std::size_t> people{};  // counted in the order in which they were added
  Doubt doubt = Doubt::nobody;
};

class Matcher {
 public:
  void add(Identity identity);

  // Only a group's name can give several people with no doubt.
  Found find(const Student& student) const;

  // For a name, an id or a login that a person has typed.
  Found find_typed(const std::string& text) const;

 private:
  using Clue = std::pair<Evidence, std::string>;
  Found follow(const std::vector<Clue>& clues, Platform platform) const;

  std::vector<Identity> people_;
  std::multimap<Clue, std::size_t> index_;
};

// Whether this is the copy of a group's work that some versions of Moodle give each member.
bool is_members_copy(const Student& student, const Identity& member);

}  // namespace warplab::gradebook
