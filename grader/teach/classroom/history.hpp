// What a results folder last reported, and the states that it had before.
#pragma once

#include "grader/teach/classroom/grades_csv.hpp"
#include "grader/teach/classroom/ledger.hpp"

namespace warplab {

struct Reported {
  int kept_states = 0;    // how many folders history/ has
  std::string changes{};  // the summary's section on the latest changes
  // For each file, the fingerprints of our own versions. There are two while one replaces the
  // other.
  std::map<std::string, std::vector<std::uint64_t>> written{};
  gradebook::CellHistories cells{};
  std::set<std::string> ids_left_alone{};  // of students who keep a person's grade in the gradebook
  std::vector<Standing> standings{};
  Ledger ledger{};
};

// With 0, the latest state; otherwise that folder of history/.
void save_reported(ResultsFolder& folder, int state, const Reported& reported);

// Use it only while holding the folder's lock.
class History {
 public:
  explicit History(ResultsFolder& folder) : folder_(&folder) {}

  // Reads what was last reported.
  void read() { last_ = load(0).value_or(Reported{}); }

  const ResultsFolder& folder() const { return *folder_; }
  const Reported& last() const { return last_; }
  bool was_edited(const std::string& file) const;

  // The latest folder of history/ in which the student had one of these scores, by their headings.
  std::optional<int> state_that_had(int student,
                                    const std::map<std::string, std::optional<double>>& scores);

  // The ledger behind that folder of history/. Throws UsageError if there is none.
  Ledger earlier_ledger(int state) const;

  // Lists the scores that differ from the last reported ones. Empty if none does.
  std::string describe_changes(const std::vector<Standing>& standings) const;

  // Writes the files, by their names. If a grade changes, or a person has edited one of the files,
  // the state before is kept under history/.
  void publish(Reported next, const std::map<std::string, std::string>& files);

 private:
  std::optional<Reported> load(int state) const;

  ResultsFolder* folder_;
  Reported last_;
  std::map<int, std::vector<Standing>> earlier_standings_;  // those that have been read
};

}  // namespace warplab
