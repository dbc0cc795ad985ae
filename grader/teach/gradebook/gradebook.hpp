// The instructor's own export from Canvas, Moodle or Blackboard, and how it is filled in.
// docs/instructors/gradebook.md has the rules.
#pragma once

#include <filesystem>

#include "grader/teach/gradebook/column_filler.hpp"

namespace warplab::gradebook {

struct Options {
  std::filesystem::path file{};
  std::string column{};          // empty: the only one that can be meant
  bool replaces_grades = false;  // even those that a person entered
};

class Export {
 public:
  // Throws UsageError unless the file can be filled in.
  explicit Export(const Options& options);
  Export(const Export&) = delete;  // the layout points into the table
  Export& operator=(const Export&) = delete;

  const Layout& layout() const { return layout_; }

  Filled fill(const std::vector<Grade>& grades, CellHistories histories = {}) const;

 private:
  void read(const std::filesystem::path& file);

  bool replaces_grades_;
  const char* wide_encoding_ = nullptr;
  std::string text_;  // as UTF-8, or in its own code page
  Table table_;
  Layout layout_;
  Column column_;
};

}  // namespace warplab::gradebook
