// All that a results folder has been given over time. Its reports follow from this and the
// judgements.
#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/grading/intake/student.hpp"

namespace warplab {

// What an attempt has for one exercise. An exercise that was not looked for has no entry.
struct HandedIn {
  std::string file{};  // in StoredFiles; empty if it has none
  bool is_edited = false;
  std::string doubt{};  // why its file could not be told

  // From an earlier release's folder, which kept the grade but not whose file it was for.
  double kept_score = -1;
  double kept_max_score = 0;
  std::string kept_status{};

  bool operator==(const HandedIn&) const = default;
};

struct StudentAttempt {
  std::string download{};  // its whole path
  std::string time{};      // Blackboard's
  long long upload = 0;    // Canvas's
  bool is_late = false;
  double hours_late = -1;        // if Moodle's worksheet has said
  double least_hours_late = -1;  // that any worksheet has said
  double most_hours_late = -1;
  bool is_unreadable = false;
  std::vector<std::string> flags{};
  std::map<std::string, HandedIn> work{};  // by exercise id
  std::string kept_sheet{};                // in StoredFiles, if it is an earlier release's
};

struct Enrolment {
  Student student{};                       // the name never changes, and is the key to it
  std::vector<StudentAttempt> attempts{};  // the oldest first
  std::set<std::string> aliases{};         // by which a file of the instructor's has named them
  std::string group{};  // whose attempts count, for a member with terms of their own
  int regrades = 0;
  std::string new_name{};  // if the platform now calls them otherwise

  Student as_on_platform() const {
    return {new_name.empty() ? student.name : new_name, student.platform, student.id};
  }
};

struct Override {
  std::string student{};
  std::string exercise{};  // its id; empty for the total
  double score = 0;
  std::string reason{};
  std::string origin{};  // the file that it came from

  bool operator==(const Override&) const = default;
};

struct Ledger {
  std::vector<Enrolment> students{};  // in the order in which they came
  std::vector<Override> overrides{};  // a later one wins
  std::string course_text{};
  std::string course_name{};
  std::vector<std::string> exercises{};  // the ids that were last graded
  std::set<std::uint64_t> downloads{};   // the fingerprints of their contents

  // Null if there is none of that name.
  const Enrolment* find(const std::string& name) const;
};

void to_json(nlohmann::json& json, const Ledger& ledger);
void from_json(const nlohmann::json& json, Ledger& ledger);

// Where a results folder keeps its own state.
std::filesystem::path state_folder(const std::filesystem::path& out);

// None if there is no such file. Throws UsageError if it is damaged, or from a newer warplab.
std::optional<nlohmann::json> read_state(const std::filesystem::path& file);
void write_state(const std::filesystem::path& file, nlohmann::json state);

std::optional<Ledger> load_ledger(const std::filesystem::path& out);
void save_ledger(const std::filesystem::path& out, const Ledger& ledger);

// Students' files, each text once. New ones wait where they are until save().
class StoredFiles {
 public:
  explicit StoredFiles(const std::filesystem::path& out) : folder_(state_folder(out) / "files") {}

  // Returns its name here.
  std::string add(const std::filesystem::path& file);
  void save();

  // Empty for an empty name.
  std::filesystem::path path_of(const std::string& name) const;

 private:
  std::filesystem::path folder_;
  std::map<std::string, std::filesystem::path> waiting_;
};

}  // namespace warplab
