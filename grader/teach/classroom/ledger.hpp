// All that a results folder has been given. Its grades follow from this and the judgements alone.
#pragma once

#include "grader/teach/classroom/results_folder.hpp"
#include "grader/teach/gradebook/column_filler.hpp"
#include "harness/judge/verdict.hpp"

namespace warplab {

// A score for a file that the results folder does not have.
struct RecordedScore {
  double score = 0;
  double max_score = 0;
  Status status = Status::ungraded;
};

// What an attempt has for one exercise. An exercise that was not looked for has no entry.
struct HandedIn {
  std::string file{};  // its name in the results folder; empty if there is none
  bool is_edited = false;
  std::string doubt{};      // why its file could not be told
  std::string judged_in{};  // the subfolder of .store/judgements with its judgement
  std::optional<RecordedScore> recorded{};
};

struct StudentAttempt {
  int number = 0;          // from 1, in the order in which the folder got the student's attempts
  std::string download{};  // its whole path
  std::string time{};      // Blackboard's
  long long upload = 0;    // Canvas's
  bool is_late = false;    // as Canvas says
  std::vector<gradebook::WorksheetStatus> statuses{};  // Moodle's, the latest last
  bool is_by_mail = false;  // from a plain folder, for a student of a platform
  bool is_unreadable = false;
  std::vector<std::string> flags{};
  std::map<std::string, HandedIn> work{};  // by exercise id
  std::string recorded_sheet{};            // the file with the sheet for its recorded scores
};

struct Override {
  std::string exercise{};  // its id; empty for the total
  double score = 0;
  std::string reason{};
  std::string origin{};               // the file that it came from
  std::string origin_from_results{};  // its path from the results folder, in case both are moved

  bool operator==(const Override&) const = default;
};

// A student, or a group that hands in together.
struct Enrolment {
  int number = 0;       // from 1; never given to another
  std::string label{};  // the name in the reports, which is unique and never changes
  Student student{};    // as the platform last named them
  std::vector<std::string> logins{};
  std::string team{};  // their group's name in Moodle's worksheet
  int group = 0;       // the number of the group whose attempts count for them, if any
  double extension_days = 0;
  std::optional<double> days_late{};
  int days_late_of = 0;  // the number of the attempt that was the last when that value was given
  std::vector<Override> overrides{};       // a later one wins
  std::vector<StudentAttempt> attempts{};  // the oldest first

  bool has_exception() const { return extension_days > 0 || days_late || !overrides.empty(); }

  // Whether the reports list them. A group's member is listed only with an extension or an override
  // of their own.
  bool has_row() const {
    return !attempts.empty() || !overrides.empty() || (group != 0 && has_exception());
  }
};

// An exercise of the assignment, with the points that are in force.
struct Assigned {
  std::string id{};
  double correctness_points = 0;
  double speed_points = 0;
  bool has_whole_points = true;
  bool gives_partial_credit = false;
};

struct Ledger {
  std::vector<Assigned> assignment{};
  std::string labs_folder{};  // empty for warplab's own labs
  std::string course_name{};
  std::string course_text{};
  std::map<std::string, std::string> judging_in{};  // by exercise: `judged_in` for new files
  int regrades = 0;                                 // how many have been asked for
  int last_number = 0;
  std::set<std::uint64_t> downloads{};  // the fingerprints of their paths and contents
  std::vector<Enrolment> students{};    // by rising number

  // Throws UsageError if nobody has the number.
  Enrolment& student(int number);
  const Enrolment& student(int number) const { return const_cast<Ledger&>(*this).student(number); }

  // Whose attempts count for a student: their own or, if they have none, their group's.
  const Enrolment& author_for(const Enrolment& one) const {
    return student(one.attempts.empty() && one.group != 0 ? one.group : one.number);
  }
};

// What all of a class is graded with. The first run fixes it.
struct ClassSettings {
  std::uint64_t seed = 0;
  Machine machine{};
  SandboxKind sandbox = SandboxKind::none;  // the first run's
};

// The settings and the ledger stand in this one file, with the format of the whole folder.
inline constexpr const char* kClassFile = "class.json";
inline constexpr int kFolderFormat = 2;

struct ClassFile {
  int format = kFolderFormat;
  ClassSettings settings{};
  Ledger ledger{};
};

// Throws UsageError if the file is damaged, or from a newer warplab.
ClassFile load_class_file(const ResultsFolder& folder);
void save_class_file(ResultsFolder& folder, const ClassSettings& settings, const Ledger& ledger);

}  // namespace warplab
