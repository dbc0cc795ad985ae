// What the rows and columns of each platform's export mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/grading/intake/student.hpp"
#include "grader/teach/gradebook/table.hpp"

namespace warplab::gradebook {

struct Person {
  const Row* row = nullptr;
  std::string name{};
  std::string id{};                   // the one in the platform's download, if the file has it
  std::vector<std::string> logins{};  // also e-mail addresses and student numbers
  std::string group{};                // in the worksheet of a group assignment
  std::string alias{};                // "Participant": the name in an anonymous download
  bool is_locked = false;
  std::optional<double> hours_late{};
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
};

// None if the table is no export that we know.
std::optional<Layout> recognise_layout(const Table& table);

}  // namespace warplab::gradebook
