// What a results folder last reported, what has changed since, and the states that it has had.
#pragma once

#include "grader/teach/classroom/grades_csv.hpp"
#include "grader/teach/classroom/ledger.hpp"
#include "grader/teach/gradebook/gradebook.hpp"

namespace warplab {

// Use it only while holding the folder's lock.
class History {
 public:
  explicit History(std::filesystem::path out);

  // A folder of an earlier release has grades but no ledger. This makes one that keeps them.
  Ledger ledger_of_earlier_release(StoredFiles& files, const std::filesystem::path& scratch) const;

  // Lets --restore bring back the state of such a folder too.
  void note_earlier_release(const Ledger& ledger);

  // Makes an override of each score that a person has changed in grades.csv, and withdraws it if
  // the cell is emptied. Throws UsageError.
  void adopt_edits(Ledger& ledger) const;

  // Throws UsageError if there is no such state, or an edit would be lost.
  Ledger earlier_ledger(int number) const;

  // Of the maximum, in the last grades.csv.
  std::optional<double> last_share_of(const std::string& student) const;

  const CellHistories& cell_histories() const { return cells_; }

  // Writes grades.csv, and gradebook.csv if there is one. If a grade changes, or a person has
  // edited either file, they are first kept under history/. Returns the summary's section on
  // changes.
  std::string publish(const Ledger& ledger, const std::string& grades,
                      const std::optional<FilledGradebook>& gradebook);

  // For what belongs to no student any more.
  std::filesystem::path latest_folder() const { return folder_of(number_); }

 private:
  std::filesystem::path folder_of(int number) const {
    return out_ / "history" / std::to_string(number);
  }
  bool was_edited(const char* file) const;
  void refuse_older_copy(const std::map<std::string, GradesRow>& edited) const;
  void keep_state();
  void save() const;

  std::filesystem::path out_;
  int number_ = 0;  // of the latest state that was kept
  std::optional<Ledger> ledger_;
  std::map<std::string, GradesRow> rows_;
  std::string grades_;
  std::string changes_;
  CellHistories cells_;
  // By file, the fingerprints that are no person's edit. There are two while one replaces the
  // other.
  std::map<std::string, std::vector<std::uint64_t>> ours_;
};

}  // namespace warplab
