// What the rows and columns of each platform's export mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/teach/gradebook/matcher.hpp"
#include "grader/teach/gradebook/moodle_status.hpp"
#include "grader/teach/gradebook/table.hpp"

namespace warplab::gradebook {

struct Person : Identity {
  const Row* row = nullptr;
  bool is_locked = false;
  std::optional<WorksheetStatus> status{};  // none unless a worksheet shows a submission
};

struct Column {
  std::size_t index = 0;
  std::string heading{};
  bool is_assignment = false;             // any other is filled in only if it is named in full
  std::string maximum{};                  // as written; empty if the file gives none
  std::optional<std::size_t> feedback{};  // the column for a comment, and that for its format
  std::optional<std::size_t> feedback_format{};
};

// Points into the table that it was read from.
struct Layout {
  std::string kind{};
  Platform platform = Platform::none;
  const Row* header = nullptr;
  std::vector<Person> people{};
  std::vector<Column> columns{};  // those that can take points

  // The columns whose old values an upload would bring back. Each has the index of the column of
  // points that it belongs to.
  std::map<std::size_t, std::size_t> imported{};
};

// None if the table is no export that we know.
std::optional<Layout> recognise_layout(const Table& table);

}  // namespace warplab::gradebook
